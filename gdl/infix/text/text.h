#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

// How a rule program holds text for people. Play never reads any of it.
namespace ludex::gdl {

// A string is a symbol that is spelt in quotes. One with terms in it is the empty string applied to its
// parts.
Term string_term(std::string_view text, TermStore& terms);
// What is between the quotes, if the term's functor is a string.
std::optional<std::string> string_in(Term term, const TermStore& terms);
// How a rule file spells this text, so that none of it is read as a term.
std::string string_literal(std::string_view text);

// Each is a relation over entry(Subject, Place, Text), where Place is the sentence's offset in the source.
// The subject of a prompt is its role, and that of log(Move) the mover. It is no_subject where there is none.
enum class TextWord : std::uint8_t { name, description, prompt, result, log };
inline constexpr std::array<std::string_view, 5> text_words = {"name", "description", "prompt", "result",
                                                               "log"};
inline constexpr std::string_view no_subject = "$game";
// (Term): it has no rules. A name whose subject is a pattern holds for the terms that its reader puts here.
inline constexpr std::string_view asked_about = "$asked";

// Nothing if the rules have no such text.
std::optional<RelationId> text_relation(const Program& program, TextWord word);
std::vector<RelationId> text_and_test_relations(const Program& program);

// Play must not depend on text. Otherwise rewording a card would make it another game, and a stored match
// could not spell its moves.
void check_text(const Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
