#include "authoring/test/test_match.h"

#include <algorithm>

#include "authoring/explain/explainer.h"
#include "authoring/explain/wording.h"
#include "gdl/analysis/dependencies.h"
#include "interpreter/relational/relational_game.h"
#include "match/automatic_steps.h"

namespace ludex::rule_tests {
namespace {

namespace keyword = gdl::keyword;
using explain::Atom;
using gdl::Pattern;
using gdl::infix::TestAction;

Atom meanings_of(const gdl::infix::TestPart& move) { return {move.relation, {Pattern::of_variable(0)}}; }

bool waits(const Choices& choices) { return choices.moves.front() == no_move; }

// The rules as if the chosen step and the automatic ones after it were one: `sees` has the percepts of them
// all, and `next` the state in which they end.
std::shared_ptr<const gdl::Program> as_one_step(gdl::Program program, const MatchHistory& history,
                                                std::size_t chosen, gdl::Span span) {
  const gdl::RelationId sees = program.add_relation("sees", 2);
  const gdl::RelationId next = program.add_relation("next", 1);
  program.relations[sees].helper = program.relations[next].helper = false;
  for (gdl::Rule& rule : program.rules) {
    if (program.relations[rule.head.relation].used_in_play) continue;
    for (gdl::Literal& literal : rule.body) {
      if (!literal.reads_relation()) continue;
      if (literal.relation == keyword::sees) literal.relation = sees;
      if (literal.relation == keyword::next) literal.relation = next;
    }
  }
  const auto add_fact = [&](gdl::RelationId relation, std::initializer_list<Term> arguments) {
    gdl::Rule& fact = program.rules.emplace_back();
    fact.span = fact.head.span = span;
    fact.head.relation = relation;
    for (const Term argument : arguments) fact.head.arguments.push_back(Pattern::of_term(argument));
  };
  for (const Term fact : history.last().facts()) add_fact(next, {fact});
  for (std::size_t step = chosen; step < history.percepts.size(); ++step) {
    for (Role role = 0; role < history.percepts[step].size(); ++role) {
      for (const Term percept : history.percepts[step][role]) add_fact(sees, {program.roles[role], percept});
    }
  }
  gdl::analyse_dependencies(program);
  return std::make_shared<const gdl::Program>(std::move(program));
}

// An explanation is written out with the game's own program, which lacks the two relations added above.
void name_relations_as_before(std::vector<explain::Explanation>& nodes, const gdl::Program& program) {
  for (explain::Explanation& node : nodes) {
    if (node.atom && node.atom->relation >= program.relations.size())
      node.atom->relation = node.atom->relation == program.relations.size() ? keyword::sees : keyword::next;
    name_relations_as_before(node.because, program);
  }
}

std::optional<TestFailure> judge(const TestAction& condition, explain::GoalSolver& solver,
                                 const MatchHistory& history) {
  const gdl::Program& program = solver.program();
  const Atom expected{condition.parts.front().relation, {}};
  if (solver.holds(expected)) return std::nullopt;
  TestFailure failure{condition.span,
                      fmt::format("{} does not hold {}", program.source->quote(condition.span),
                                  explain::TermWriter(program).after(history.moves))};
  // The rule is the front end's, so it has nothing to say if the parameters alone make it false.
  if (program.defines(expected.relation))
    failure.because = explain::explain(expected, solver, {.of_failure = 4});
  return failure;
}

}  // namespace

TestMatch::TestMatch(const std::shared_ptr<const gdl::Program>& program, Setup setup)
    : database_(std::make_shared<const relational::Database>(program)),
      game_(relational::make_relational_game(database_)),
      machine_(game_->make_machine()),
      history_(*machine_, std::move(setup)),
      solver_(*database_) {
  settle(history_, *machine_);
}

TestMatch::Fit TestMatch::fit(const TestAction& step) {
  Fit found;
  for (const Choices& choices : history_.position().choices) {
    std::vector<Move> meant;
    if (found.used < step.parts.size()) {
      for (const explain::Tuple& tuple : solver_.tuples(meanings_of(step.parts[found.used])))
        meant.push_back(tuple.front());
    }
    const auto legal = std::ranges::find_first_of(choices.moves, meant);
    if (legal == choices.moves.end() && choices.moves.size() > 1) break;
    found.used += legal != choices.moves.end() ? 1 : 0;
    found.moves.push_back(legal != choices.moves.end() ? *legal : choices.moves.front());
  }
  return found;
}

bool TestMatch::only_chance_acts() const {
  return std::ranges::all_of(game_->traits().players(),
                             [&](Role role) { return waits(history_.position().choices[role]); });
}

std::optional<TestFailure> TestMatch::play(const TestAction& step) {
  const gdl::Program& program = database_->program();
  for (;;) {
    solver_.set_state(history_.last());
    if (history_.position().terminal) {
      return TestFailure{
          step.span,
          fmt::format("{} cannot be played: the game is over {}", program.source->quote(step.span),
                      explain::TermWriter(program).after(history_.moves)),
          explain::explain({keyword::terminal, {}}, solver_, {})};
    }
    Fit found = fit(step);
    const bool is_whole = found.moves.size() == game_->role_count();
    const bool is_the_step = found.used == step.parts.size();
    // A step in which chance has only one move need not be written.
    if (!is_whole || (!is_the_step && (found.used > 0 || !only_chance_acts()))) return misfit(step, found);
    history_.add(*machine_, std::move(found.moves));
    settle(history_, *machine_);
    if (is_the_step) return std::nullopt;
  }
}

TestFailure TestMatch::misfit(const TestAction& step, const Fit& found) {
  const gdl::Program& program = database_->program();
  const explain::TermWriter wording(program);
  const std::vector<Choices>& choices = history_.position().choices;
  const std::string when = wording.after(history_.moves);
  Role role = found.moves.size();
  if (role == choices.size()) role = std::ranges::find_if_not(choices, waits) - choices.begin();
  const std::string name = wording.term(program.roles[role]);
  if (found.used == step.parts.size()) {
    return {step.span,
            fmt::format(
                "{} moves in the same step {}; join the moves of a step with &, in the order of the roles",
                name, when)};
  }
  const gdl::infix::TestPart& part = step.parts[found.used];
  const std::string written = program.source->quote(part.span);
  if (found.used > 0 && found.moves.size() == choices.size())
    return {part.span, fmt::format("nobody is left to play {} in the step {}; steps are separated by commas",
                                   written, when)};
  const std::vector<explain::Tuple> meant = solver_.tuples(meanings_of(part));
  const Atom subject = meant.empty() ? meanings_of(part)
                                     : Atom::of(keyword::legal, {program.roles[role], meant.front().front()});
  return {part.span,
          fmt::format("{} is not legal for {} {}; the legal moves are {}", written, name, when,
                      wording.some(choices[role].moves)),
          explain::explain(subject, solver_, {})};
}

void TestMatch::enter_last_step() {
  solver_.set_state(history_.states[history_.moves.size() - 1]);
  solver_.set_moves(history_.moves.back());
}

std::optional<TestFailure> TestMatch::expect(const TestAction& condition) {
  const gdl::Program& program = database_->program();
  const std::string written = program.source->quote(condition.span);
  if (program.relations[condition.parts.front().relation].timing != gdl::Timing::per_move) {
    solver_.set_state(history_.last());
  } else if (number_of(history_, history_.moves.size()) == 0) {
    return TestFailure{condition.span, written + " is about the last step, and none has been played"};
  } else {
    const std::size_t chosen = state_numbered(history_, number_of(history_, history_.moves.size()) - 1);
    if (chosen + 1 < history_.moves.size()) {
      const relational::Database whole(as_one_step(program, history_, chosen, condition.span));
      explain::GoalSolver solver(whole);
      solver.set_state(history_.states[chosen]);
      solver.set_moves(history_.moves[chosen]);
      std::optional<TestFailure> failure = judge(condition, solver, history_);
      if (failure) name_relations_as_before(failure->because, program);
      return failure;
    }
    enter_last_step();
  }
  return judge(condition, solver_, history_);
}

std::vector<explain::Explanation> TestMatch::reasons_for_fault() {
  if (history_.moves.size() != history_.states.size()) return {};
  enter_last_step();
  const Atom fault{keyword::fault, {Pattern::of_variable(0), Pattern::of_variable(1)}};
  return solver_.holds(fault) ? explain::explain(fault, solver_, {}) : std::vector<explain::Explanation>();
}

std::optional<std::string> TestMatch::disagreement_of(const Game& other) const {
  const std::unique_ptr<StateMachine> machine = other.make_machine();
  MatchHistory again(*machine, history_.setup);
  for (std::size_t step = 0;; ++step) {
    const char* what = again.last() != history_.states[step]                              ? "facts"
                       : again.position() != history_.positions[step]                     ? "moves or goals"
                       : step > 0 && again.percepts.back() != history_.percepts[step - 1] ? "percepts"
                                                                                          : nullptr;
    if (what != nullptr) {
      return fmt::format("the {} engine gives other {} {}, which is a fault in Ludex", other.engine(), what,
                         explain::TermWriter(database_->program()).after(again.moves));
    }
    if (step == history_.moves.size()) return std::nullopt;
    again.add(*machine, history_.moves[step]);
  }
}

}  // namespace ludex::rule_tests
