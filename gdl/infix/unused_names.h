#pragma once

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

// Nothing has to be declared, so a misspelt effect or move is a new name that meets no other. This warns of
// those.
void warn_of_unused_names(const std::vector<Syntax>& sentences, Context& context);

}  // namespace ludex::gdl::infix
