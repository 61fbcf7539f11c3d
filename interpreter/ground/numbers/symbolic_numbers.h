#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "interpreter/circuit/circuit.h"
#include "interpreter/ground/numbers/value_set.h"

namespace ludex::relational {

// A symbolic number stands in the grounder's tables as a term that no TermStore gives.
inline constexpr std::uint32_t first_symbolic_number = 2 * limits::terms;
constexpr bool is_symbolic(Term term) {
  return bits_of(term) >= first_symbolic_number && bits_of(term) < bits_of(no_term);
}
constexpr bool is_numeric(Term term) { return is_integer(term) || is_symbolic(term); }

// A numeric term that a symbolic number takes in, where its condition holds.
struct Contribution {
  Term value;
  circuit::Signal condition = circuit::always;
  // In a sum, those of one group are adjacent, and count once however many hold. They then have one value.
  std::uint32_t group = 0;
};

struct SymbolicNumber {
  // An operation on two contributions; the sum, min or max of any number of them; or for `holds`, whichever
  // holds.
  gdl::Literal::Kind kind = gdl::Literal::Kind::holds;
  std::vector<Contribution> contributions;
};

// Whole numbers that depend on the state, as expressions, so that a rule need not be grounded for each of
// their values. A number keeps its term while reachability finds more that it takes in.
class SymbolicNumbers {
 public:
  explicit SymbolicNumbers(WorkMeter& meter) : meter_(meter) {}

  // Both operands are numeric.
  Term calculate(gdl::Literal::Kind operation, Term a, Term b);
  // The number that a literal gives for these values of its other variables.
  Term given_by(const gdl::Literal& literal, std::vector<Term> key);
  void define(Term number, SymbolicNumber definition);
  void contribute(Term number, Contribution contribution);
  // One for each contribution so far.
  void set_conditions(Term number, const circuit::Signals& conditions);

  [[nodiscard]] const SymbolicNumber& operator[](Term number) const {
    return entries_[index_of(number)].number;
  }
  // Every value that a numeric term might have, and often a few more. They only grow. Throws LimitError if
  // one is too large for a term, since only the relational engine can tell whether play reaches it.
  const ValueSet& values(Term number);
  void refuse_overflow(Term number) { values(number); }
  // False only if the test of two terms never holds.
  bool may_hold(gdl::Literal::Kind test, Term a, Term b);

 private:
  struct Entry {
    SymbolicNumber number;
    ValueSet values;
    bool stale = true;
    std::size_t depth = 0;
    std::vector<Term> users;
  };

  static std::size_t index_of(Term number) { return bits_of(number) - first_symbolic_number; }
  Term add_entry();
  void link(Term number, Term input);
  void mark_stale(Term number);
  ValueSet work_out(const SymbolicNumber& number);
  ValueSet values_of_any(std::span<const Contribution> contributions);
  [[nodiscard]] bool is_never_negative(const SymbolicNumber& operation) const;

  WorkMeter& meter_;
  std::deque<Entry> entries_;
  std::map<std::tuple<gdl::Literal::Kind, Term, Term>, Term> calculations_;
  std::map<std::pair<const gdl::Literal*, std::vector<Term>>, Term> given_;
  std::map<Term, ValueSet> constants_;
};

circuit::Signals conditions_of(std::span<const Contribution> contributions);

// Calls `visit` with the span of each group.
template <class Visit>
void for_each_group(std::span<const Contribution> contributions, const Visit& visit) {
  while (!contributions.empty()) {
    std::size_t size = 1;
    while (size < contributions.size() && contributions[size].group == contributions[0].group) ++size;
    visit(contributions.first(size));
    contributions = contributions.subspan(size);
  }
}

}  // namespace ludex::relational
