#pragma once

#include <map>
#include <unordered_map>

#include "interpreter/ground/numbers/symbolic_numbers.h"

namespace ludex::relational {

// During reachability, remembers which values of symbolic numbers each literal has seen, so that its rule is
// joined again when they grow, and for the new values only.
class ValueWatch {
 public:
  ValueWatch(SymbolicNumbers& numbers, WorkMeter& meter) : numbers_(numbers), meter_(meter) {}

  // The values that the literal has yet to try, if its news are being joined, and otherwise all of them.
  const ValueSet& look(const gdl::Literal& literal, Term number);

  // Whether a number that the literal looked at has grown. If so, what is new is kept until `forget_news`.
  bool find_news(const gdl::Literal& literal);
  void forget_news() { with_news_ = nullptr; }

 private:
  using ValuesByNumber = std::map<Term, ValueSet>;

  SymbolicNumbers& numbers_;
  WorkMeter& meter_;
  std::unordered_map<const gdl::Literal*, ValuesByNumber> seen_;
  const gdl::Literal* with_news_ = nullptr;
  ValuesByNumber news_;
};

}  // namespace ludex::relational
