#pragma once

#include "interpreter/native/code/backend.h"

namespace ludex::native {

// Interprets the vector code, on any processor.
Backend portable_backend();
std::unique_ptr<WordKernel> load_portable_words(const circuit::WordProgram& program);

}  // namespace ludex::native
