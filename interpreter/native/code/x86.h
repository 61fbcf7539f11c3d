#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/native/code/backend.h"

namespace ludex::native {

enum class X86Vectors : std::uint8_t { avx2, avx512 };

bool processor_has(X86Vectors vectors);
bool system_allows_machine_code();

// Both of those must hold.
Backend x86_backend(X86Vectors vectors);
std::unique_ptr<WordKernel> load_x86_words(const circuit::WordProgram& program);

// A System V function of (planes, scratch). It can be made on any processor.
std::vector<std::uint8_t> assemble(const VectorProgram& program, X86Vectors vectors);

}  // namespace ludex::native
