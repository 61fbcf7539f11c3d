#include "authoring/explain/solver.h"

#include <algorithm>

#include "interpreter/relational/planner.h"

namespace ludex::explain {

using gdl::Pattern;

GoalSolver::GoalSolver(const relational::Database& database, const Deadline& deadline)
    : program_(database.program()), evaluator_(database, meter_) {
  meter_.set_deadline(deadline);
}

void GoalSolver::set_state(const State& state) {
  allow(limits::work_per_state);
  meter_.spend(state.facts().size());
  state_ = state;
  evaluator_.set_state(state_.facts());
  set_moves({});
}

void GoalSolver::set_moves(const JointMove& moves) {
  moves_ = moves;
  evaluator_.set_moves(moves_);
}

void GoalSolver::allow(std::uint64_t work) {
  earlier_work_ += meter_.spent();
  meter_.restart(work);
}

std::vector<Tuple> GoalSolver::candidates(const Atom& atom) {
  std::vector<Tuple> found;
  if (atom.relation == gdl::keyword::is_true) {
    for (const Term fact : state_.facts()) found.push_back({fact});
    return found;
  }
  if (atom.relation == gdl::keyword::does) {
    for (Role role = 0; role < moves_.size(); ++role) {
      if (moves_[role] != no_move) found.push_back({program_.roles[role], moves_[role]});
    }
    return found;
  }
  relational::Bound known;
  Tuple key;
  for (const Pattern& argument : atom.arguments) {
    known.push_back(argument.kind == Pattern::Kind::ground);
    if (known.back()) key.push_back(argument.term);
  }
  std::vector<Term> answers;
  found.resize(evaluator_.query(evaluator_.catalog().procedure(atom.relation, known), key, answers));
  auto answer = answers.begin();
  for (Tuple& tuple : found) {
    for (std::size_t column = 0; column < known.size(); ++column)
      tuple.push_back(known[column] ? atom.arguments[column].term : *answer++);
  }
  return found;
}

std::vector<Tuple> GoalSolver::tuples(const Atom& atom) {
  std::vector<Tuple> found = candidates(atom);
  std::erase_if(found, [&](const Tuple& tuple) { return !atom.fits(tuple, terms()); });
  std::ranges::sort(found, [&](const Tuple& a, const Tuple& b) {
    return std::ranges::lexicographical_compare(a, b,
                                                [&](Term x, Term y) { return terms().compare(x, y) < 0; });
  });
  return found;
}

void GoalSolver::solve(const gdl::Rule& rule, const Bindings& given, Solutions wanted,
                       const std::function<void(const Bindings&)>& visit) {
  std::vector<bool> gets_value(rule.variable_count);
  for (const gdl::Literal& literal : rule.body) {
    for (const gdl::Variable variable : literal.gives) gets_value[variable] = true;
  }
  // The planner skips values that the head does not need, so this head lists every variable.
  gdl::Rule asked = rule;
  asked.head.arguments.clear();
  relational::Bound known;
  for (gdl::Variable variable = 0; variable < rule.variable_count; ++variable) {
    if (given[variable] == no_term && !gets_value[variable]) continue;
    asked.head.arguments.push_back(Pattern::of_variable(variable));
    known.push_back(given[variable] != no_term);
  }
  asked.head.needs = gdl::variables_of(asked.head.arguments);
  meter_.spend(1 + rule.body.size() * rule.body.size());
  relational::JoinPlan plan = relational::plan_rule(asked, known, evaluator_.catalog());
  for (relational::JoinStep& step : plan.steps) step.one_solution_is_enough |= wanted == Solutions::first;

  std::vector<Term> registers = given;
  registers.resize(plan.registers);
  Bindings solution = given;
  evaluator_.for_each_solution(plan.steps, registers.data(), [&] {
    for (const gdl::Variable variable : asked.head.needs) solution[variable] = registers[variable];
    visit(solution);
  });
}

std::optional<Bindings> GoalSolver::first_solution(const gdl::Rule& rule, const Bindings& given) {
  std::optional<Bindings> first;
  solve(rule, given, Solutions::first, [&](const Bindings& solution) { first = solution; });
  return first;
}

void GoalSolver::for_each_solution(const gdl::Rule& rule, const Bindings& given,
                                   const std::function<void(const Bindings&)>& visit) {
  solve(rule, given, Solutions::all, visit);
}

Instance GoalSolver::instance_that_gives(gdl::RelationId relation, const Tuple& tuple) {
  const Atom atom = Atom::of(relation, tuple);
  for (const std::size_t index : program_.relations[relation].rules) {
    const gdl::Rule& rule = program_.rules[index];
    const std::optional<Bindings> given = match_head(rule, atom, terms());
    if (!given) continue;
    if (std::optional<Bindings> solution = first_solution(rule, *given)) return {&rule, std::move(*solution)};
  }
  throw std::logic_error("no rule gives a tuple of " + program_.relations[relation].name + " that holds");
}

GoalSolver::Probe GoalSolver::make_probe(const gdl::Rule& rule) {
  // With nothing to derive, the search ends at the first solution.
  gdl::Rule headless = rule;
  headless.head.arguments.clear();
  headless.head.needs.clear();
  return relational::plan_rule(headless, {}, evaluator_.catalog());
}

bool GoalSolver::has_solution(const Probe& probe) {
  meter_.spend();
  if (registers_.size() < probe.registers) registers_.resize(probe.registers);
  bool solved = false;
  evaluator_.for_each_solution(probe.steps, registers_.data(), [&] { solved = true; });
  return solved;
}

}  // namespace ludex::explain
