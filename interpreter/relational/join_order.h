#pragma once

#include <vector>

#include "base/deadline.h"
#include "gdl/program.h"

namespace ludex::relational {

// A literal, with the sizes that decide when to join it.
struct JoinInput {
  const gdl::Literal* literal = nullptr;
  double rows = 1;
  std::vector<double> distinct_values;  // for each variable that it gives
  bool changes_in_play = false;
};

// The order that keeps the intermediate tables smallest, given that each drops the variables that nothing
// later needs. It is found by a beam search. With `first_stays`, inputs[0] comes first.
std::vector<const gdl::Literal*> order_join(const gdl::Rule& rule, const std::vector<JoinInput>& inputs,
                                            bool first_stays, std::size_t beam_width, WorkMeter& meter);

}  // namespace ludex::relational
