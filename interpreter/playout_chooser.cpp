#include "interpreter/playout_chooser.h"

namespace ludex {

PlayoutChooser::PlayoutChooser(StateMachine& machine, const PlayoutStyle& style, bool tolerant,
                               Random& random)
    : machine_(machine), style_(style), tolerant_(tolerant), random_(random) {
  for (const std::vector<Move>& ranking : style.ranking) {
    auto& ranks = ranks_.emplace_back();
    for (const Move move : ranking) ranks.try_emplace(move, ranks.size() + 1);
  }
}

Move PlayoutChooser::choose(const State& state, const StateInfo& position, Role role) {
  const Choices& legal = position.choices[role];
  if (style_.is_uniform() || legal.moves.size() == 1 || machine_.game().is_chance(role))
    return legal.moves[legal.draw(random_)];
  candidates_ = legal;
  if (style_.decisive) take_wins(state, position, role);
  if (style_.advice && machine_.game().traits().has_playout_advice)
    set_odds(machine_.advised_odds(state, role, candidates_.moves));
  if (!ranks_.empty() && random_.fraction() < style_.greed) take_best_ranked(role);
  if (!style_.weights.empty()) apply_weights(role);
  if (style_.by_heuristic > 0 && random_.fraction() < style_.by_heuristic)
    take_best_estimated(state, position, role);
  return candidates_.moves[candidates_.draw(random_)];
}

void PlayoutChooser::set_odds(const std::vector<std::uint32_t>& odds) {
  candidates_.weights.clear();
  if (std::ranges::max(odds) == 0) return;
  for (std::size_t index = 0; index < odds.size(); ++index) {
    if (odds[index] == 0) continue;
    candidates_.moves[candidates_.weights.size()] = candidates_.moves[index];
    candidates_.weights.push_back(odds[index]);
  }
  candidates_.moves.resize(candidates_.weights.size());
}

bool PlayoutChooser::try_candidates(const State& state, const StateInfo& position, Role role,
                                    const std::function<void(States)>& judge) {
  JointMove first;
  for (const Choices& choices : position.choices) {
    if (first.size() != role && choices.moves.size() > 1) return false;
    first.push_back(choices.moves.front());
  }
  std::vector<JointMove> steps(candidates_.moves.size(), first);
  std::vector<Transition> transitions;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    steps[index][role] = candidates_.moves[index];
    transitions.push_back({&state, steps[index]});
  }
  try {
    machine_.advance_all(transitions, Percepts::skip, successors_);
    judge(addresses_of(successors_));
  } catch (const RuleFault&) {
    if (tolerant_) return false;
    throw;
  }
  return true;
}

void PlayoutChooser::take_wins(const State& state, const StateInfo& position, Role role) {
  if (!try_candidates(state, position, role, [&](States after) { machine_.inspect_all(after, positions_); }))
    return;
  std::vector<std::uint32_t> wins;
  wins.reserve(positions_.size());
  for (const StateInfo& after : positions_)
    wins.push_back(after.terminal && after.goals[role] == 100 ? 1 : 0);
  set_odds(wins);
}

void PlayoutChooser::take_best_estimated(const State& state, const StateInfo& position, Role role) {
  std::vector<std::int32_t> values;
  if (!try_candidates(state, position, role, [&](States after) { machine_.estimate_all(after, values); }))
    return;
  std::vector<std::int64_t> costs;
  for (std::size_t index = role; index < values.size(); index += position.choices.size())
    costs.push_back(-std::int64_t{values[index]});
  take_cheapest(costs);
}

void PlayoutChooser::take_best_ranked(Role role) {
  std::vector<std::int64_t> ranks;
  for (const Move move : candidates_.moves) {
    const auto listed = ranks_[role].find(move);
    ranks.push_back(listed == ranks_[role].end() ? 0 : static_cast<std::int64_t>(listed->second));
  }
  take_cheapest(ranks);
}

void PlayoutChooser::take_cheapest(const std::vector<std::int64_t>& costs) {
  const std::int64_t least = std::ranges::min(costs);
  std::vector<std::uint32_t> odds = candidates_.weights;
  odds.resize(costs.size(), 1);
  for (std::size_t index = 0; index < costs.size(); ++index) {
    if (costs[index] != least) odds[index] = 0;
  }
  set_odds(odds);
}

void PlayoutChooser::apply_weights(Role role) {
  std::vector<std::uint32_t> odds;
  for (const Move move : candidates_.moves) {
    const auto listed = style_.weights[role].find(move);
    odds.push_back(listed == style_.weights[role].end() ? 1 : listed->second);
  }
  set_odds(odds);
}

}  // namespace ludex
