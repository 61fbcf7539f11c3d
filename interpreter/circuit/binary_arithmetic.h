#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/linear_form.h"
#include "interpreter/circuit/number.h"

namespace ludex::circuit {

// Makes the gates for linear forms. Forms that differ only by a constant or in sign share one `sum`, so that
// a > b, a = b and b > a read the same bits, and a SAT solver sees at once that one of them holds.
class BinaryArithmetic {
 public:
  // A number as `lowest` plus the bits.
  struct Offset {
    Number excess;
    std::int64_t lowest = 0;
  };
  struct Alternative {
    Signal condition;
    LinearForm value;
  };
  struct Division {
    LinearForm quotient;  // rounded down
    LinearForm remainder;
  };

  BinaryArithmetic(Circuit& circuit, WorkMeter& meter) : circuit_(circuit), meter_(meter) {}

  // A number that fits in a term, or 0 where it is not `given`. There are at most 31 bits.
  Offset in_binary(const LinearForm& form, Signal given);
  Signal equals(const LinearForm& form, std::int64_t value);
  Signal at_least(const LinearForm& form, std::int64_t threshold);
  Signal is_zero(const LinearForm& form);

  // The value of the alternatives that hold, which must agree. Meaningless where none does.
  LinearForm one_of(const std::vector<Alternative>& alternatives);
  // The same, but 0 where none does.
  LinearForm one_or_zero(std::vector<Alternative> alternatives);
  Signal disagree(const std::vector<Alternative>& alternatives);
  LinearForm choose(Signal test, const LinearForm& if_true, const LinearForm& if_false);
  LinearForm multiply(const LinearForm& a, const LinearForm& b);
  // Meaningless where the divisor is 0.
  Division divide(const LinearForm& dividend, const LinearForm& divisor);

 private:
  // If it takes a new sum, the top bit says whether the number is at least the `threshold`.
  Offset shared_sum(const LinearForm& form, std::optional<std::int64_t> threshold);
  Number add_up(const LinearForm::Weights& weights, std::uint64_t bias);
  Number excess_over(const LinearForm& form, std::int64_t offset);
  LinearForm compact(const LinearForm& form);
  LinearForm encode(const std::vector<Alternative>& alternatives, std::int64_t lowest, std::int64_t highest);

  Circuit& circuit_;
  WorkMeter& meter_;
  std::map<LinearForm::Weights, Offset> sums_;  // the first weight of each is positive
};

}  // namespace ludex::circuit
