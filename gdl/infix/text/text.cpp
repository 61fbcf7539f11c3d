#include "gdl/infix/text/text.h"

#include <algorithm>

#include "gdl/formula.h"

namespace ludex::gdl {
namespace {

bool holds_a_string(const Pattern& pattern, const TermStore& terms) {
  if (pattern.kind == Pattern::Kind::variable || is_integer(pattern.term)) return false;
  return string_in(pattern.term, terms) ||
         std::ranges::any_of(arguments_of(pattern, terms),
                             [&](const Pattern& part) { return holds_a_string(part, terms); });
}

void warn_of_moves_outside_the_log(const Program& program, Diagnostics& diagnostics) {
  for (const TextWord word : {TextWord::name, TextWord::description, TextWord::prompt, TextWord::result}) {
    const std::optional<RelationId> relation = text_relation(program, word);
    if (!relation) continue;
    for (const std::size_t index : program.relations[*relation].rules) {
      for (const Literal& literal : program.rules[index].body) {
        if (literal.kind == Literal::Kind::holds &&
            program.relations[literal.relation].timing == Timing::per_move)
          diagnostics.warning(literal.span,
                              "this depends on the moves of a step, which only log can tell of");
      }
    }
  }
}

}  // namespace

Term string_term(std::string_view text, TermStore& terms) {
  return terms.symbol(fmt::format("\"{}\"", text));
}

std::optional<std::string> string_in(Term term, const TermStore& terms) {
  const std::string name = terms.text(terms.functor(term));
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::nullopt;
  return name.substr(1, name.size() - 2);
}

std::string string_literal(std::string_view text) {
  std::string string = "\"";
  for (const char byte : text) {
    if (std::string_view("\"\\{}\n").find(byte) != std::string_view::npos) string += '\\';
    string += byte == '\n' ? 'n' : byte;
  }
  return string + '"';
}

std::optional<RelationId> text_relation(const Program& program, TextWord word) {
  const std::string name = fmt::format("${}", text_words.at(static_cast<std::size_t>(word)));
  for (const RelationId id : text_and_test_relations(program)) {
    if (program.relations[id].name == name && program.defines(id)) return id;
  }
  return std::nullopt;
}

std::vector<RelationId> text_and_test_relations(const Program& program) {
  std::vector<RelationId> found;
  for (RelationId id = keyword::count; program.infix && id < program.relations.size(); ++id) {
    if (!program.relations[id].helper && program.relations[id].name.starts_with('$')) found.push_back(id);
  }
  return found;
}

void check_text(const Program& program, Diagnostics& diagnostics) {
  if (!program.infix || program.source->text().find('"') == std::string_view::npos) return;
  warn_of_moves_outside_the_log(program, diagnostics);
  for (const Rule& rule : program.rules) {
    if (!program.relations[rule.head.relation].used_in_play) continue;
    const auto check = [&](const Literal& literal) {
      for (const Pattern& argument : literal.arguments) {
        if (!holds_a_string(argument, *program.terms)) continue;
        diagnostics.error(argument.span.length > 0 ? argument.span : rule.span,
                          "play depends on this text, which is only for people; use a plain name here, and "
                          "give it words with name(...) = \"...\"");
      }
    };
    check(rule.head);
    std::ranges::for_each(rule.body, check);
  }
}

}  // namespace ludex::gdl
