#include "interpreter/queries/advisor.h"

namespace ludex {

std::optional<std::int64_t> Advisor::heuristic(const State& state, Role role) {
  queries_.set_state(state);
  const RuleQueries::Tuples values = queries_.ask(gdl::keyword::heuristic, {queries_.program().roles[role]});
  if (values.size() != 1 || !is_integer(values[0][0])) return std::nullopt;
  return integer_value(values[0][0]);
}

std::vector<Term> Advisor::display() {
  queries_.set_state(queries_.initial_state());
  std::vector<Term> terms;
  for (const std::vector<Term>& tuple : queries_.ask(gdl::keyword::display)) terms.push_back(tuple[0]);
  return terms;
}

}  // namespace ludex
