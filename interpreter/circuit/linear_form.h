#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "interpreter/circuit/circuit.h"

namespace ludex::circuit {

// A whole number of either sign in each lane: a constant, plus the weight of each signal that holds. Adding
// and scaling these makes no gates, so that a whole expression can be given to one tree of adders.
struct LinearForm {
  using Weights = std::vector<std::pair<Signal, std::int64_t>>;

  Weights weights;  // sorted; no signal is inverted, constant or repeated, and no weight is 0
  std::int64_t constant = 0;
  // These bind only in the lanes where the number is used.
  std::int64_t lowest = 0;
  std::int64_t highest = 0;

  static LinearForm of(std::int64_t value) { return {{}, value, value, value}; }
  // The weights may be in any order, and on any signals.
  static LinearForm of(std::int64_t constant, Weights weights);
  // `offset` plus the bits, of which the least comes first.
  static LinearForm of_bits(const Signals& bits, std::int64_t offset);
  static LinearForm total(const std::vector<LinearForm>& parts);

  // The same number, of which these bounds are known too.
  [[nodiscard]] LinearForm within(std::int64_t low, std::int64_t high) const;
};

LinearForm operator*(LinearForm form, std::int64_t factor);
inline LinearForm operator+(const LinearForm& a, const LinearForm& b) { return LinearForm::total({a, b}); }
inline LinearForm operator-(const LinearForm& a, const LinearForm& b) { return a + b * -1; }

}  // namespace ludex::circuit
