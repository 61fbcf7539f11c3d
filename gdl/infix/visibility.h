#pragma once

#include "gdl/infix/rule_builder.h"

// `hide` and `show`, lowered to `sees`. A move is seen as did(Role, Move), and a fact as itself.
namespace ludex::gdl::infix {

// `rule` holds any conditions of the enclosing phase. `hidden` is of the roles whose move is not public.
void lower_hide(const Syntax& sentence, RuleBuilder rule, RelationId hidden, Context& context);
void lower_show(const Syntax& sentence, RuleBuilder rule, Context& context);
void lower_public_moves(RelationId hidden, Context& context);

}  // namespace ludex::gdl::infix
