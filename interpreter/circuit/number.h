#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "interpreter/circuit/circuit.h"

namespace ludex::circuit {

// An unsigned integer in each lane, with the lowest bit first.
struct Number {
  Signals bits;
  std::uint64_t largest = 0;

  // `value` where the condition holds, and otherwise 0.
  static Number constant_if(Signal condition, std::uint64_t value);

  [[nodiscard]] Signal bit(std::size_t index) const { return index < bits.size() ? bits[index] : never; }
  // For a number that is known not to pass `bound`.
  void limit_to(std::uint64_t bound);
  // Makes room for `bound`, with no change to the value.
  void widen_to(std::uint64_t bound);
};

Number add(Circuit& circuit, const Number& a, const Number& b);
Number sum(Circuit& circuit, const std::vector<Number>& numbers);
Number masked(Circuit& circuit, Signal condition, Number number);
// The sum of numbers of which all but one are 0.
Number one_of(Circuit& circuit, const std::vector<Number>& numbers);
// The value whose signal holds, or 0 if none does. Any that hold together have the same value.
Number one_of_constants(Circuit& circuit, const std::vector<std::pair<Signal, std::uint64_t>>& constants);
// Whether two or more hold.
Signal several(Circuit& circuit, const Signals& signals);
Signal equals(Circuit& circuit, const Number& number, std::uint64_t value);
Signal at_least(Circuit& circuit, const Number& number, std::int64_t value);

struct Difference {
  Number value;  // meaningless where negative
  Signal negative;
};
Difference subtract(Circuit& circuit, const Number& a, const Number& b);

// The quotient and the remainder, which are meaningless where the divisor is 0.
std::pair<Number, Number> divide(Circuit& circuit, const Number& dividend, const Number& divisor);

// floor(number * 0.fraction), where the fraction's least significant bit comes first.
Number scale(Circuit& circuit, const Number& number, const Signals& fraction);

}  // namespace ludex::circuit
