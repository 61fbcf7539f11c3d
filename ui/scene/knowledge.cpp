#include "ui/scene/knowledge.h"

#include <algorithm>
#include <optional>

namespace ludex::scene {
namespace {

namespace keyword = gdl::keyword;
using Terms = std::vector<Term>;

constexpr std::array<gdl::RelationId, 4> relations_of_a_step = {keyword::acts, keyword::legal, keyword::sees,
                                                                keyword::next};
// Once a step has used these up, whatever has not been ruled out is taken to be possible.
constexpr std::uint64_t questions_per_step = 6000;
constexpr std::size_t most_cases = 2000;

Terms united(std::span<const Term> a, std::span<const Term> b) {
  Terms result;
  std::ranges::set_union(a, b, std::back_inserter(result));
  return result;
}

Terms shared(std::span<const Term> a, std::span<const Term> b) {
  Terms result;
  std::ranges::set_intersection(a, b, std::back_inserter(result));
  return result;
}

Terms without(std::span<const Term> a, std::span<const Term> b) {
  Terms result;
  std::ranges::set_difference(a, b, std::back_inserter(result));
  return result;
}

FactBounds supposing(const FactBounds& facts, std::span<const Term> some, bool value) {
  return value ? FactBounds{united(facts.must, some), facts.may}
               : FactBounds{facts.must, without(facts.may, some)};
}

}  // namespace

Knowledge::Knowledge(const GameTraits& game) : game_(game), rules_(*game.program, relations_of_a_step) {}

const Knowledge::StepBounds& Knowledge::after(const ObservationHistory& observations) {
  if (steps_.empty() || observations.role != followed_.role || observations.setup != followed_.setup) {
    followed_ = {observations.role, observations.setup, {}};
    steps_.assign(1, {start()});
  }
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(observations.steps, followed_.steps).in1 -
                                              observations.steps.begin());
  if (alike == observations.steps.size()) return steps_[alike];
  followed_.steps.resize(alike);
  steps_.resize(alike + 1);
  for (const Observation& step : std::span(observations.steps).subspan(alike)) {
    steps_.push_back(advance(steps_.back().facts, step));
    followed_.steps.push_back(step);
  }
  return steps_.back();
}

FactBounds Knowledge::start() const {
  Terms theirs = game_.setup_facts;
  std::erase_if(
      theirs, [&](Term fact) { return game_.terms->arguments(fact).front() == game_.roles[followed_.role]; });
  Terms known = united(game_.initial_state.facts(), State(followed_.setup).facts());
  Terms possible = united(known, theirs);
  return {std::move(known), std::move(possible)};
}

Knowledge::StepBounds Knowledge::advance(FactBounds facts, const Observation& step) {
  percepts_ = State(step.percepts).facts();
  questions_left_ = questions_per_step;
  Candidates moves = find_candidates(facts, step.own_move);
  narrow(facts, moves);
  refine(facts, moves);
  rules_.assume(facts, moves);
  FactBounds next = rules_.ask_both(keyword::next);
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role].size() > 1 && moves[role].size() <= most_cases)
      split_by_moves_of(role, facts, moves, next);
  }
  return {std::move(next), std::move(facts), std::move(moves)};
}

Candidates Knowledge::find_candidates(const FactBounds& facts, Move own_move) {
  rules_.assume(facts);
  const Terms everyone = State(game_.roles).facts();
  const FactBounds actors =
      game_.program->defines(keyword::acts) ? rules_.ask_both(keyword::acts) : FactBounds{everyone, everyone};
  Candidates moves(game_.roles.size());
  for (Role role = 0; role < moves.size(); ++role) {
    const Term name = game_.roles[role];
    if (role == followed_.role) {
      moves[role] = {own_move};
      continue;
    }
    if (std::ranges::binary_search(actors.may, name))
      moves[role] = rules_.ask(keyword::legal, Bound::may, {name});
    // Which moves the questions are spent on must not depend on the run.
    game_.terms->sort(moves[role]);
    if (!std::ranges::binary_search(actors.must, name)) moves[role].push_back(no_move);
  }
  return moves;
}

// Drops the moves that would have given other percepts.
void Knowledge::narrow(const FactBounds& facts, Candidates& moves) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Role role = 0; role < moves.size(); ++role) {
      if (moves[role].size() < 2) continue;
      Candidates trial = moves;
      std::vector<Move> kept;
      for (const Move move : moves[role]) {
        trial[role] = {move};
        if (fits(facts, trial)) kept.push_back(move);
      }
      if (kept.empty() || kept.size() == moves[role].size()) continue;
      moves[role] = std::move(kept);
      changed = true;
    }
  }
}

// What follows from every one of a role's moves holds, whichever it made.
void Knowledge::split_by_moves_of(Role role, const FactBounds& facts, Candidates moves, FactBounds& next) {
  std::optional<FactBounds> cases;
  for (const Move move : std::vector<Move>(moves[role])) {
    moves[role] = {move};
    FactBounds refined = facts;
    if (!refine(refined, moves)) continue;
    rules_.assume(refined, moves);
    const FactBounds one = rules_.ask_both(keyword::next);
    cases = cases ? FactBounds{shared(cases->must, one.must), united(cases->may, one.may)} : one;
  }
  if (cases) next = {united(next.must, cases->must), shared(next.may, cases->may)};
}

bool Knowledge::fits(const FactBounds& facts, const Candidates& moves) {
  if (questions_left_ == 0) return true;
  --questions_left_;
  rules_.assume(facts, moves);
  const FactBounds seen = rules_.ask_both(keyword::sees, {game_.roles[followed_.role]});
  return std::ranges::includes(percepts_, seen.must) && std::ranges::includes(seen.may, percepts_);
}

// Settles the facts that the percepts give away. Returns false if they cannot come about at all.
bool Knowledge::refine(FactBounds& facts, const Candidates& moves) {
  for (std::size_t doubts = 0; doubts != facts.may.size() - facts.must.size();) {
    rules_.assume(facts, moves);
    if (rules_.ask_both(keyword::sees, {game_.roles[followed_.role]}).is_settled()) break;
    doubts = facts.may.size() - facts.must.size();
    for (const bool value : {false, true}) {
      if (!fits(facts, moves)) return false;
      rule_out(without(facts.may, facts.must), value, facts, moves);
    }
  }
  return fits(facts, moves);
}

// Finds the facts that cannot have this value, by halving: if all of them together can, each can.
void Knowledge::rule_out(std::span<const Term> doubtful, bool value, FactBounds& facts,
                         const Candidates& moves) {
  if (doubtful.empty() || fits(supposing(facts, doubtful, value), moves)) return;
  if (doubtful.size() == 1) {
    facts = supposing(facts, doubtful, !value);
    return;
  }
  rule_out(doubtful.first(doubtful.size() / 2), value, facts, moves);
  rule_out(doubtful.subspan(doubtful.size() / 2), value, facts, moves);
}

}  // namespace ludex::scene
