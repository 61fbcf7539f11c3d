#pragma once

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

// Numbers the values of each var from 1, given the fixed relation `values` (var, value), and defines `digits`
// (var, value, power of two) for the binary digits that are set. A hash of a square's four digits takes half
// the gates of one of its twelve facts. A var with over 255 values gets no digits.
void lower_value_digits(RelationId values, RelationId digits, Span span, Context& context);

}  // namespace ludex::gdl::infix
