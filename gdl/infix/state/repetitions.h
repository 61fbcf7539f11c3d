#pragma once

#include "gdl/infix/rule_builder.h"

// `repetitions`: how often the present position has occurred. The state keeps a hash of each recent position,
// and plain rules work it out, so whatever compares states compares their histories too.
namespace ludex::gdl::infix {

// Makes it a function, if the rules use it as a number and give it no meaning of their own.
void declare_repetitions(const std::vector<Syntax>& sentences, Names& names);

// Whether it is a rule for position_includes, which is left to lower_repetitions.
bool says_what_a_position_is(const Syntax& sentence, const Names& names);

// Call it once all that a var's domain may depend on has been lowered.
void lower_repetitions(const std::vector<Syntax>& sentences, Context& context);

}  // namespace ludex::gdl::infix
