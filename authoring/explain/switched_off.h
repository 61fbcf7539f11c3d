#pragma once

#include <string>
#include <vector>

#include "gdl/program.h"

namespace ludex::explain {

// A rule or an effect with a condition such as `swap_rule = 1` that the parameters make false. The front end
// leaves it out of the program, but it is the very reason that an author looks for.
struct SwitchedOff {
  gdl::Rule rule;  // only its head
  gdl::Span condition;
  std::string remark;  // such as "swap_rule is 0"
};

// Reads the program's text again to find them.
std::vector<SwitchedOff> switched_off_rules(const gdl::Program& program);

}  // namespace ludex::explain
