#include "interpreter/faults.h"

#include <fmt/format.h>

#include "gdl/infix/steps/automatic.h"
#include "interpreter/list_faults.h"

namespace ludex::faults {
namespace {

std::string describe(const State& state, const TermStore& terms) {
  return "{" + list_some(state.facts(), terms) + "}";
}

}  // namespace

std::string list_some(std::vector<Term> terms, const TermStore& store) {
  constexpr std::size_t enough_text = 300;
  store.sort(terms);
  std::string text;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    if (text.size() > enough_text) return fmt::format("{} and {} more", text, terms.size() - index);
    text += (index == 0 ? "" : " ") + store.text(terms[index]);
  }
  return text;
}

std::string name_of_line(gdl::Span span, const gdl::Source& source) {
  std::string line = fmt::format("line {}", source.line_number(span));
  if (source.file_name(span) == source.name()) return line;
  return fmt::format("{} of {}", line, std::filesystem::path(source.file_name(span)).filename().string());
}

ErrorPlace place_of(const LimitError& limit) {
  const auto* known = dynamic_cast<const ErrorPlace*>(&limit);
  return known != nullptr ? *known : ErrorPlace{{}, limit.what()};
}

void throw_at(gdl::Span span, const LimitError& limit, const gdl::Program& program) {
  const ErrorPlace known = place_of(limit);
  throw Placed<LimitError>(known.span.length > 0 ? known.span : span, known.cause, *program.source);
}

RuleFault endless(const Game& game) {
  const gdl::Program& program = *game.traits().program;
  // Parameters may have switched every one off.
  const std::vector<std::size_t>& rules = program.relations[gdl::keyword::terminal].rules;
  std::string place =
      rules.empty() ? "" : ", from " + name_of_line(program.rules[rules.front()].span, *program.source);
  if (const std::optional<gdl::RelationId> automatic = gdl::automatic_steps_of(program)) {
    const gdl::Span first = program.rules[program.relations[*automatic].rules.front()].span;
    place += ", and the steps that nobody chooses, from " + name_of_line(first, *program.source);
  }
  return RuleFault{
      fmt::format("the game has not ended after the limit of {} steps; check the rules for terminal{}",
                  limits::match_steps, place),
      RuleFault::Topic::ending};
}

RuleFault broken_rule(const Game& game, Term description, Term line) {
  const TermStore& terms = game.terms();
  const std::string kind = terms.text(terms.functor(description));
  if (kind == "nobody_acts") {
    return RuleFault("no role acts, but the game is not over; check the phase and its actor, or control");
  }
  if (terms.arguments(description).size() == 1 && kind == "assigned_and_changed") {
    return RuleFault(
        fmt::format("line {} changes {} by += or -=, but another effect assigns it in the same step",
                    terms.text(line), terms.text(terms.arguments(description).front())));
  }
  if (terms.arguments(description).size() == 1 && (kind == "out_of_range" || kind == "two_values")) {
    const std::string subject = terms.text(terms.arguments(description).front());
    return RuleFault(kind == "two_values"
                         ? fmt::format("{}, declared on line {}, is given two different values in one step",
                                       subject, terms.text(line))
                         : fmt::format("line {} makes {}, which is outside its declared range",
                                       terms.text(line), subject));
  }
  if (const auto misuse = misuse_of_a_list(description, terms, [&](Term term) { return terms.text(term); }))
    return RuleFault(fmt::format("line {} {}", terms.text(line), *misuse));
  return RuleFault{fmt::format("the rule on line {} reports a fault: {}", game.terms().text(line),
                               game.terms().text(description))};
}

void check_choices(const Game& game, const State& state, Role role, const Choices& choices) {
  if (choices.moves.empty()) {
    throw RuleFault(fmt::format("{} has no legal move, but the game is not over, in the state {}",
                                game.role_name(role), describe(state, game.terms())),
                    RuleFault::Topic::moves);
  }
  if (!choices.weights.empty() && std::ranges::max(choices.weights) == 0) {
    throw RuleFault(fmt::format("every move of {} has weight 0 in the state {}", game.role_name(role),
                                describe(state, game.terms())));
  }
}

int settle_goal(const Game& game, const State& state, Role role, std::span<Term> values) {
  if (values.empty() && game.is_chance(role)) return no_goal;
  std::string problem = "no goal";
  if (values.size() == 1) {
    if (const auto goal = gdl::goal_value(values.front(), game.terms())) return *goal;
    problem =
        fmt::format("the goal {}, which is not a whole number from 0 to 100,", game.terms().text(values[0]));
  } else if (!values.empty()) {
    problem = fmt::format("more than one goal ({})", list_some({values.begin(), values.end()}, game.terms()));
  }
  throw RuleFault(fmt::format("{} has {} in the terminal state {}", game.role_name(role), problem,
                              describe(state, game.terms())),
                  RuleFault::Topic::goals);
}

std::optional<std::int32_t> settle_score(std::span<const Term> values) {
  return values.size() == 1 && is_integer(values[0]) ? std::optional(integer_value(values[0])) : std::nullopt;
}

std::uint32_t weight_value(Term weight, const TermStore& terms) {
  if (is_integer(weight) && static_cast<std::uint32_t>(integer_value(weight)) <= limits::move_weight) {
    return static_cast<std::uint32_t>(integer_value(weight));
  }
  throw RuleFault(fmt::format("the weight {} is not a whole number from 0 to {}", terms.text(weight),
                              limits::move_weight));
}

}  // namespace ludex::faults
