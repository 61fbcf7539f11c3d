#pragma once

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

// Warns of names in text and tests that the rules never mention. With a slip in it, ~legal(castel) would
// always hold, and "{trun}" would print as it stands.
void warn_of_strange_names(const std::vector<Syntax>& sentences, Context& context);

}  // namespace ludex::gdl::infix
