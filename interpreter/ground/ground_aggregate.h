#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/deadline.h"
#include "gdl/program.h"
#include "interpreter/circuit/circuit.h"

namespace ludex::relational {

// A value that an aggregate takes in, where its condition holds.
struct AggregateItem {
  std::int64_t value;
  circuit::Signal condition;
};

// Every result that some subset of the items gives, with the signal for it.
// Without a circuit it only lists the results, and each signal is `always`.
std::map<std::int64_t, circuit::Signal> ground_aggregate(gdl::Literal::Kind kind,
                                                         std::vector<AggregateItem> items,
                                                         circuit::Circuit* circuit, WorkMeter& meter);

}  // namespace ludex::relational
