#pragma once

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

// Warns where a var is given, asked for or compared with a name that its domain cannot hold.
void warn_of_names_outside_domains(const std::vector<Syntax>& sentences, Context& context);

}  // namespace ludex::gdl::infix
