#include "authoring/explain/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "match/automatic_steps.h"

namespace ludex::explain {

std::string TermWriter::apply(const std::string& name, const std::vector<std::string>& arguments) const {
  if (arguments.empty()) return name;
  return infix_ ? fmt::format("{}({})", name, fmt::join(arguments, ", "))
                : fmt::format("({} {})", name, fmt::join(arguments, " "));
}

std::string TermWriter::term(Term term) const {
  const TermStore& terms = *program_.terms;
  if (!infix_) return terms.text(term);
  std::vector<std::string> arguments;
  for (const Term argument : terms.arguments(term)) arguments.push_back(this->term(argument));
  return apply(terms.text(terms.functor(term)), arguments);
}

std::string TermWriter::pattern(const gdl::Pattern& pattern) const {
  if (pattern.kind == gdl::Pattern::Kind::ground) return term(pattern.term);
  if (pattern.kind == gdl::Pattern::Kind::variable) return infix_ ? "_" : "?_";
  std::vector<std::string> arguments;
  for (const gdl::Pattern& argument : pattern.arguments) arguments.push_back(this->pattern(argument));
  return apply(term(pattern.term), arguments);
}

std::string TermWriter::atom(const Atom& atom) const {
  std::vector<std::string> arguments;
  for (const gdl::Pattern& argument : atom.arguments) arguments.push_back(pattern(argument));
  return apply(program_.relations[atom.relation].name, arguments);
}

std::string TermWriter::some(const std::vector<Term>& terms) const {
  std::vector<std::string> texts;
  for (const Term item : terms) texts.push_back(term(item));
  return list_briefly(texts);
}

std::string TermWriter::who_plays(const JointMove& moves) const {
  std::vector<std::string> plays;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] != no_move)
      plays.push_back(fmt::format("{} plays {}", term(program_.roles[role]), term(moves[role])));
  }
  return plays.empty() ? "nobody moves" : fmt::to_string(fmt::join(plays, " and "));
}

std::string TermWriter::step(const JointMove& moves) const {
  std::vector<std::string> made;
  for (const Move move : moves) {
    if (move != no_move) made.push_back(term(move));
  }
  if (infix_ && made.size() == 1) return made.front();
  return fmt::format("({})", fmt::join(made, infix_ ? ", " : " "));
}

std::string TermWriter::after(const std::vector<JointMove>& all_steps) const {
  constexpr std::size_t most_told_whole = 10;
  constexpr std::size_t last_few = 3;
  std::vector<JointMove> steps = all_steps;
  std::erase_if(steps, [&](const JointMove& moves) { return is_automatic(program_, moves); });
  if (steps.empty()) return "at the start";
  const bool whole = steps.size() <= most_told_whole;
  std::string text = whole ? "after the moves" : fmt::format("after {} steps that end with", steps.size());
  for (std::size_t index = whole ? 0 : steps.size() - last_few; index < steps.size(); ++index)
    text += " " + step(steps[index]);
  return text;
}

std::string name_of(gdl::Variable variable, const gdl::Rule& rule) {
  const bool named = variable < rule.variable_names.size() && rule.variable_names[variable] != "_";
  return named ? rule.variable_names[variable] : "";
}

std::string list_briefly(const std::vector<std::string>& items) {
  constexpr std::size_t enough_text = 70;
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::size_t left = items.size() - index;
    if (text.size() > enough_text && left > 1) return fmt::format("{} and {} more", text, left);
    if (index > 0) text += left == 1 ? " and " : ", ";
    text += items[index];
  }
  return text;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace ludex::explain
