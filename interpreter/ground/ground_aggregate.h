#pragma once

#include <vector>

#include "interpreter/ground/numbers/number_gates.h"

namespace ludex::relational {

// A tuple that an aggregate ranges over.
struct AggregateItem {
  Term value;  // numeric
  circuit::Signal condition;
  // Items that hold and agree on both of these are one tuple.
  std::vector<Term> key;
  std::vector<Term> numeric_key;  // where terms that differ may still be equal
};

// In all of these, `gates` is null during reachability, when every condition is `always`.

// What a count or a sum takes in, so that each tuple counts once.
std::vector<Contribution> tuples_of(const std::vector<AggregateItem>& items, NumberGates* gates,
                                    WorkMeter& meter);

// Every result that `several` or an extreme of whole numbers can have, with its condition.
std::vector<Contribution> results_of_several(const std::vector<Contribution>& tuples, NumberGates* gates);
std::vector<Contribution> results_of_extreme(std::vector<Contribution> items, bool largest,
                                             NumberGates* gates);

}  // namespace ludex::relational
