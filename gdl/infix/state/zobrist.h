#pragma once

#include "gdl/infix/rule_builder.h"

namespace ludex::gdl::infix {

inline constexpr int zobrist_bits = 32;

// Makes a fixed relation (term, bit), which gives each term of `listed` a pseudo-random set of bits from 1
// up: its key for Zobrist hashing. A key depends on the term's text alone. The dependencies must be analysed.
RelationId lower_zobrist_keys(RelationId listed, Span span, Context& context);

inline Pattern whole_number(std::int64_t value) { return Pattern::of_term(integer_term(value)); }
// Adds the operation to the rule, and returns its result.
Pattern calculated(RuleBuilder& rule, Literal::Kind operation, Pattern a, Pattern b, Span span);
// The relation (term, number) for the same. Terms have no order of their own in rules, and this gives them
// one, though two may have the same number.
RelationId lower_term_numbers(RelationId listed, Span span, Context& context);

}  // namespace ludex::gdl::infix
