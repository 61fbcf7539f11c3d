#pragma once

#include "gdl/infix/rule_builder.h"
#include "gdl/infix/text/text.h"

namespace ludex::gdl::infix {

// For a sentence such as name(smithy) = "Smithy". Only a string as its value makes it text, so a game may
// still have its own name or result.
std::optional<TextWord> text_word_of(const Syntax& sentence);

// A string or a passage as a term.
Pattern text_term(const Syntax& text, RuleBuilder& rule, Context& context);

// `phase` is the one around the sentence, or null, and `rule` holds its condition.
void lower_text(const Syntax& sentence, const Syntax* phase, RuleBuilder rule, Context& context);

}  // namespace ludex::gdl::infix
