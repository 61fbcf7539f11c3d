#include "authoring/check/fault_log.h"

#include "authoring/check/places.h"
#include "authoring/explain/attempt.h"
#include "authoring/explain/explainer.h"
#include "interpreter/list_faults.h"
#include "match/automatic_steps.h"

namespace ludex::check {

namespace keyword = gdl::keyword;
using explain::Atom;
using gdl::Pattern;

FaultLog::FaultLog(const relational::Database& database)
    : program_(database.program()),
      chance_(database.traits().chance),
      solver_(database),
      wording_(program_) {}

void FaultLog::keep(std::string_view kind, gdl::Span span, std::optional<Role> role, const PlayedLine& line,
                    std::string message) {
  // One mistake in the goals or moves shows in many rules, but each broken rule is a mistake of its own.
  const bool by_place = kind == "broken_rule";
  Finding& known = shortest_[{kind, by_place ? std::nullopt : role, by_place ? span.offset : 0}];
  if (!known.evidence.empty() && known.evidence.front().steps.size() <= line.steps.size()) return;
  known = {kind, {span, gdl::Severity::error, std::move(message)}, role, {line}};
}

std::vector<Term> FaultLog::values_for(gdl::RelationId relation, Role role) {
  std::vector<Term> values;
  const Atom asked{relation, {Pattern::of_term(program_.roles[role]), Pattern::of_variable(0)}};
  for (const explain::Tuple& tuple : solver_.tuples(asked)) values.push_back(tuple[1]);
  return values;
}

gdl::Span FaultLog::place_of_goal(Role role, Term goal) {
  return solver_.instance_that_gives(keyword::goal, {program_.roles[role], goal}).rule->head.span;
}

bool FaultLog::judge_goals(const PlayedLine& line, Role role) {
  const std::vector<Term> goals = values_for(keyword::goal, role);
  if (goals.empty() && role == chance_) return false;
  if (goals.size() == 1 && gdl::goal_value(goals.front(), *program_.terms)) return false;
  const std::string start = fmt::format("{}, the game is over and {} has", wording_.after(line.steps),
                                        wording_.term(program_.roles[role]));
  if (goals.empty()) {
    keep("no_goal", first_rule_for(program_, keyword::goal, role), role, line, start + " no goal");
  } else if (goals.size() == 1) {
    keep("invalid_goal", place_of_goal(role, goals.front()), role, line,
         fmt::format("{} the goal {}, which is not a whole number from 0 to 100", start,
                     wording_.some(goals)));
  } else {
    std::vector<std::string> placed;
    for (const Term goal : goals) {
      placed.push_back(fmt::format("{} (line {})", wording_.term(goal),
                                   program_.source->line_number(place_of_goal(role, goal))));
    }
    keep("several_goals", place_of_goal(role, goals.back()), role, line,
         fmt::format("{} more than one goal: {}", start, explain::list_briefly(placed)));
  }
  return true;
}

// The rule for legal that gets furthest is likely the one of this phase or turn.
gdl::Span FaultLog::nearest_miss(Role role) {
  const Atom any_move{keyword::legal, {Pattern::of_term(program_.roles[role]), Pattern::of_variable(0)}};
  gdl::Span place = first_rule_for(program_, keyword::legal, role);
  std::size_t furthest = 0;
  for (const std::size_t index : program_.relations[keyword::legal].rules) {
    const gdl::Rule& rule = program_.rules[index];
    const std::optional<explain::Bindings> given = explain::match_head(rule, any_move, solver_.terms());
    const std::size_t met = given ? explain::attempt(rule, *given, solver_).met.size() : 0;
    if (met > furthest) std::tie(furthest, place) = std::tie(met, rule.head.span);
  }
  return place;
}

// A range is checked by a generated rule, but the author needs the effect that left it, which is on the
// fault's line.
gdl::Span FaultLog::place_of_fault(const explain::Tuple& fault) {
  for (const explain::Explanation& rule :
       explain::explain(Atom::of(keyword::fault, fault), solver_, {1, 1, 1})) {
    const auto line = static_cast<std::int64_t>(program_.source->line_number(rule.span));
    if (rule.span.length > 0 && integer_term(line) == fault[1]) return rule.span;
  }
  return solver_.instance_that_gives(keyword::fault, fault).rule->head.span;
}

std::string FaultLog::describe_fault(Term description) const {
  const TermStore& terms = *program_.terms;
  const std::string kind = terms.text(terms.functor(description));
  const std::span<const Term> subject = terms.arguments(description);
  if (subject.size() == 1 && kind == "out_of_range")
    return fmt::format("which leads to {}, outside the declared range", wording_.term(subject.front()));
  if (subject.size() == 1 && kind == "two_values")
    return fmt::format("which gives {} two different values in one step", wording_.term(subject.front()));
  if (subject.size() == 1 && kind == "assigned_and_changed")
    return fmt::format("which both assigns {} and changes it by += or -=", wording_.term(subject.front()));
  if (kind == "nobody_acts") return "in which no role acts, though the game is not over";
  if (const auto misuse =
          faults::misuse_of_a_list(description, terms, [&](Term term) { return wording_.term(term); }))
    return "which " + *misuse;
  return "which breaks this rule: " + wording_.term(description);
}

bool FaultLog::judge_moves(const PlayedLine& line, Role role) {
  const Term name = program_.roles[role];
  if (program_.defines(keyword::acts) && !solver_.holds(Atom::of(keyword::acts, {name}))) return false;
  if (!values_for(keyword::legal, role).empty()) return false;
  keep("no_move", nearest_miss(role), role, line,
       fmt::format("{}, {} has no legal move, but the game is not over", wording_.after(line.steps),
                   wording_.term(name)));
  return true;
}

void FaultLog::add_bad_state(const PlayedLine& line, const State& state, const RuleFault& fault) {
  solver_.set_state(state);
  const bool over = solver_.holds({keyword::terminal, {}});
  bool explained = false;
  for (Role role = 0; role < program_.roles.size(); ++role)
    explained |= over ? judge_goals(line, role) : judge_moves(line, role);
  if (explained) return;
  // All else that an engine refuses in a state is the odds of chance.
  keep("invalid_weight", first_rule_for(program_, keyword::weight), chance_, line,
       fmt::format("{}, {}", wording_.after(line.steps), fault.what()));
}

void FaultLog::add_bad_step(const PlayedLine& line, const State& state, const RuleFault& fault) {
  const JointMove& moves = line.steps.back();
  solver_.set_state(state);
  solver_.set_moves(moves);
  const std::string start = fmt::format(
      "{}, {}", wording_.after({line.steps.begin(), line.steps.end() - 1}),
      is_automatic(program_, moves) ? "a step follows that nobody chooses" : wording_.who_plays(moves));
  std::optional<Role> actor;
  const auto is_move = [](Move move) { return move != no_move; };
  if (std::ranges::count_if(moves, is_move) == 1)
    actor = std::ranges::find_if(moves, is_move) - moves.begin();
  const std::vector<explain::Tuple> broken =
      solver_.tuples({keyword::fault, {Pattern::of_variable(0), Pattern::of_variable(1)}});
  if (broken.empty())
    keep("broken_rule", {}, std::nullopt, line, fmt::format("{}, and {}", start, fault.what()));
  for (const explain::Tuple& tuple : broken) {
    keep("broken_rule", place_of_fault(tuple), actor, line,
         fmt::format("{}, {}", start, describe_fault(tuple[0])));
  }
}

void FaultLog::add_endless(const PlayedLine& line, const std::optional<faults::ErrorPlace>& loop) {
  if (loop)
    return keep("endless", loop->span, std::nullopt, line, wording_.after(line.steps) + ", " + loop->cause);
  keep(
      "endless", first_rule_for(program_, keyword::terminal), std::nullopt, line,
      fmt::format("the game does not end: it passes the limit of {} steps in random play, and in the last {}",
                  limits::match_steps, wording_.who_plays(line.steps.back())));
}

void FaultLog::add_limit(const PlayedLine& line, const LimitError& limit) {
  const faults::ErrorPlace place = faults::place_of(limit);
  keep("limit", place.span, std::nullopt, line,
       fmt::format("{}, a random match had to stop: {}", wording_.after(line.steps), place.cause));
}

void FaultLog::report(std::vector<Finding>& findings) const {
  for (const auto& [key, finding] : shortest_) findings.push_back(finding);
}

}  // namespace ludex::check
