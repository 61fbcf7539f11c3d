#include "interpreter/advisor.h"

#include "interpreter/faults.h"

namespace ludex {

std::optional<std::int64_t> Advisor::heuristic(const State& state, Role role) {
  queries_.set_state(state);
  const RuleQueries::Tuples values = queries_.ask(gdl::keyword::heuristic, {queries_.program().roles[role]});
  if (values.size() != 1 || !is_integer(values[0][0])) return std::nullopt;
  return integer_value(values[0][0]);
}

std::vector<std::uint32_t> Advisor::playout_weights(const State& state, Role role,
                                                    const std::vector<Move>& moves) {
  queries_.set_state(state);
  const Term name = queries_.program().roles[role];
  std::vector<std::uint32_t> replies;
  std::vector<std::uint32_t> preferences;
  for (const Move move : moves) {
    replies.push_back(queries_.ask(gdl::keyword::reply, {name, move}).empty() ? 0 : 1);
    const RuleQueries::Tuples weights = queries_.ask(gdl::keyword::preference, {name, move});
    std::uint32_t& total = preferences.emplace_back(weights.empty() ? 1 : 0);
    for (const std::vector<Term>& weight : weights)
      total += faults::weight_value(weight[0], *queries_.program().terms);
  }
  const auto any_odds = [](const std::vector<std::uint32_t>& odds) {
    return std::ranges::count(odds, 0U) < std::ssize(odds);
  };
  if (any_odds(replies)) return replies;
  return any_odds(preferences) ? preferences : std::vector<std::uint32_t>(moves.size(), 1);
}

std::vector<Term> Advisor::display() {
  std::vector<Term> terms;
  for (const std::vector<Term>& tuple : queries_.ask(gdl::keyword::display)) terms.push_back(tuple[0]);
  return terms;
}

}  // namespace ludex
