#pragma once

#include <map>
#include <string>

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

// Gives each parameter its value: the one in `settings`, or else the declared one.
// Throws UsageError for a setting that fits no parameter.
void settle_parameters(const std::map<std::string, std::string>& settings, Context& context);

}  // namespace ludex::gdl::infix
