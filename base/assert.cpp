#include "base/assert.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ludex {

void assertion_failed(const char* condition, const char* file, int line) {
  throw std::logic_error(fmt::format("{}:{}: `{}` does not hold", file, line, condition));
}

}  // namespace ludex
