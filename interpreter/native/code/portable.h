#pragma once

#include "interpreter/native/code/backend.h"

namespace ludex::native {

// Interprets the vector code, on any processor.
Backend portable_backend();

}  // namespace ludex::native
