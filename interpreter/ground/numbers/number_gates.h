#pragma once

#include <map>
#include <unordered_map>

#include "interpreter/circuit/binary_arithmetic.h"
#include "interpreter/circuit/ground_game.h"
#include "interpreter/ground/numbers/symbolic_numbers.h"

namespace ludex::relational {

// A signal for each value. One is left out if it never holds.
using OneHot = std::map<std::int64_t, circuit::Signal>;

// Makes the gates for numeric terms, once the conditions of their contributions are known. A number is
// binary, unless it comes one-hot from a var and a small table keeps it so.
class NumberGates {
 public:
  NumberGates(SymbolicNumbers& numbers, circuit::Circuit& circuit, WorkMeter& meter)
      : numbers_(numbers), circuit_(circuit), meter_(meter), arithmetic_(circuit, meter) {}

  [[nodiscard]] circuit::Circuit& circuit() const { return circuit_; }

  // `test` is distinct, same, less or at_most. The terms need not be numeric.
  circuit::Signal compare(gdl::Literal::Kind test, Term a, Term b);
  circuit::Signal has_value(Term number, std::int64_t value);
  // Whether a signal for each value comes with no adders.
  bool is_one_hot(Term number);
  // Whether two of them hold, with different values.
  circuit::Signal disagree(std::span<const Contribution> numbers) {
    return arithmetic_.disagree(alternatives(numbers));
  }
  circuit::PointBits encode_points(const circuit::Outcomes& points);

 private:
  using Alternatives = std::vector<circuit::BinaryArithmetic::Alternative>;

  const circuit::LinearForm& form(Term number);
  circuit::LinearForm make_form(Term number);
  Alternatives alternatives(std::span<const Contribution> contributions);
  circuit::LinearForm extreme(const SymbolicNumber& number);

  bool suits_a_table(Term number);
  const OneHot& one_hot(Term number);
  OneHot make_one_hot(Term number);
  circuit::Signal at_least(Term number, std::int64_t threshold);
  circuit::Signal equal(Term a, Term b);

  SymbolicNumbers& numbers_;
  circuit::Circuit& circuit_;
  WorkMeter& meter_;
  circuit::BinaryArithmetic arithmetic_;
  std::unordered_map<Term, circuit::LinearForm> forms_;
  std::unordered_map<Term, bool> is_one_hot_;
  std::unordered_map<Term, OneHot> one_hots_;
  std::unordered_map<Term, OneHot> thermometers_;  // for each value, whether the number is at least that
};

}  // namespace ludex::relational
