#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/native/code/backend.h"

namespace ludex::native {

enum class X86Vectors : std::uint8_t { avx2, avx512 };

// Whether the processor has them, and the system lets a program make machine code.
bool can_run(X86Vectors vectors);

Backend x86_backend(X86Vectors vectors);

// A System V function of (planes, scratch). It can be made on any processor.
std::vector<std::uint8_t> assemble(const VectorProgram& program, X86Vectors vectors);

}  // namespace ludex::native
