#pragma once

#include "interpreter/native/code/backend.h"

namespace ludex::test {

// Runs the bytes of the AVX-512 back end on any processor. Zydis decodes them, so the encoder is checked by a
// decoder that shares no code with it. It throws std::logic_error where a processor would fault, and at any
// instruction beyond AVX-512F or any register that the calling convention does not hand over.
native::Backend emulated_avx512();

}  // namespace ludex::test
