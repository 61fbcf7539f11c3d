#include "authoring/explain/whole_conditions.h"

#include <fmt/format.h>

#include "authoring/explain/remarks.h"
#include "authoring/explain/wording.h"

namespace ludex::explain {
namespace {

// What the literal asks its term to be, if that is known.
std::optional<Term> wanted_value(const gdl::Literal& literal, const Bindings& bindings) {
  const gdl::Pattern* value = literal.result ? &*literal.result : nullptr;
  if (literal.kind == gdl::Literal::Kind::holds && !literal.arguments.empty()) {
    value = &literal.arguments.back();
    if (literal.relation == gdl::keyword::is_true && !value->arguments.empty())
      value = &value->arguments.back();
  }
  if (value == nullptr || value->kind != gdl::Pattern::Kind::variable || bindings[value->variable] == no_term)
    return std::nullopt;
  return bindings[value->variable];
}

}  // namespace

WholeConditions::WholeConditions(const gdl::Program& program) : program_(program) {
  if (!program.infix) return;
  gdl::Diagnostics ignored;
  const gdl::Span all{0, static_cast<std::uint32_t>(program.source->text().size())};
  for (const gdl::infix::Syntax& sentence : gdl::infix::parse(*program.source, all, ignored).sentences)
    for_each_node(sentence, [this](const gdl::infix::Syntax& node) { add_places_in(node); });
}

void WholeConditions::add_condition(const gdl::infix::Syntax& condition) {
  using enum gdl::infix::Syntax::Kind;
  const auto kind = condition.kind;
  const bool is_compound = kind == conjunction || kind == disjunction || kind == negation || kind == group;
  places_.push_back({condition.span, is_compound ? Place::Kind::compound : Place::Kind::condition});
  if (!is_compound) return;
  for (const gdl::infix::Syntax& item : condition.items) add_condition(item);
}

void WholeConditions::add_places_in(const gdl::infix::Syntax& node) {
  using enum gdl::infix::Syntax::Kind;
  if (node.items.empty()) return;
  if (node.kind == body || node.kind == expect || node.kind == aggregate) add_condition(node.items.back());
  if (node.kind == phase && node.items.size() > 1 && !node.items[1].is_sentence())
    places_.push_back({node.items[1].span, Place::Kind::term});
  if (node.kind != rule && node.kind != operation) return;
  for (const gdl::infix::Syntax& argument : node.items.front().items)
    places_.push_back({argument.span, Place::Kind::term});
}

std::optional<std::string> WholeConditions::words_for(const gdl::Literal& literal, const Bindings& bindings,
                                                      bool met) const {
  const gdl::Span span = literal.span;
  const Place* nearest = nullptr;
  for (const Place& place : places_) {
    const bool holds_it = place.span.offset <= span.offset &&
                          span.offset + span.length <= place.span.offset + place.span.length;
    if (holds_it && (nearest == nullptr || place.span.length < nearest->span.length)) nearest = &place;
  }
  if (nearest == nullptr || span.length == 0 || nearest->kind == Place::Kind::compound) return std::nullopt;
  if (nearest->kind == Place::Kind::condition) {
    // That a part is met does not make the whole so.
    const bool is_part = !met && span.length < nearest->span.length;
    return is_part ? std::optional(words_at(nearest->span, program_)) : std::nullopt;
  }
  const std::optional<Term> value = wanted_value(literal, bindings);
  if (!value) return std::nullopt;
  const std::string term = words_at(span, program_);
  const std::string wanted = TermWriter(program_).term(*value);
  return literal.kind == gdl::Literal::Kind::between ? fmt::format("{} in {}", wanted, term)
                                                     : fmt::format("{} = {}", term, wanted);
}

}  // namespace ludex::explain
