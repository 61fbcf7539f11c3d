#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "gdl/program.h"

namespace ludex::gdl {

// a `operation` b, where that is defined. Division rounds down, so a remainder has the divisor's sign.
inline std::optional<std::int64_t> calculate(Literal::Kind operation, std::int64_t a, std::int64_t b) {
  using Kind = Literal::Kind;
  switch (operation) {
    case Kind::subtract: return a - b;
    case Kind::multiply: return a * b;
    case Kind::smaller:
    case Kind::min: return std::min(a, b);
    case Kind::larger:
    case Kind::max: return std::max(a, b);
    case Kind::divide:
    case Kind::modulo: {
      if (b == 0) return std::nullopt;
      const std::int64_t remainder = (a % b + b) % b;
      return operation == Kind::modulo ? remainder : (a - remainder) / b;
    }
    default: return a + b;
  }
}

}  // namespace ludex::gdl
