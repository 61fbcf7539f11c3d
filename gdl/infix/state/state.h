#pragma once

#include "gdl/infix/rule_builder.h"

// State that persists until an effect changes it.
namespace ludex::gdl::infix {

// `trigger` holds the conditions under which the effects happen.
void lower_effects(const Syntax& effects, const RuleBuilder& trigger, Context& context);

// The relation that holds when an effect calls this operation, or a move matches it.
RelationId call_relation(const Syntax& operation, Context& context);

// In Stanford's dialect a name may be a fluent and have rules too.
void lower_mixed_names(Context& context);

// The rules that the declarations imply: initial values, range checks, and the frame. The author's own `init`
// facts are in `given`. Call it after all the effects have been lowered.
void lower_state(RelationId given, Context& context);

}  // namespace ludex::gdl::infix
