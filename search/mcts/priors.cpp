#include "search/mcts/priors.h"

namespace ludex::mcts {
namespace {

void stretch(std::vector<float>& values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  for (float& value : values) value = highest > lowest ? (value - lowest) / (highest - lowest) : 0.5F;
}

}  // namespace

std::vector<float> Priors::of(const Node& node, Role role, MoveIds& ids) {
  if (!learns()) return by_heuristic(node, role);
  std::vector<float> priors;
  for (const Move move : node.sides[role].moves)
    priors.push_back(means_.mean(ids.of(role, move)).value_or(0.5F));
  stretch(priors);
  return priors;
}

std::vector<float> Priors::by_heuristic(const Node& node, Role role) {
  const std::size_t roles = machine_.game().role_count();
  JointMove moves;
  for (const RoleArms& side : std::span(node.sides, roles)) moves.push_back(side.moves.front());
  expander_.clear();
  expander_.from(node.facts);
  for (const Move move : node.sides[role].moves) {
    moves[role] = move;
    expander_.add(moves);
  }
  expander_.advance_and_inspect();

  const State parent({node.facts.begin(), node.facts.end()});
  std::vector<const State*> states;
  for (std::size_t step = 0; step < expander_.size(); ++step)
    states.push_back(expander_.faulty(step) ? &parent : &expander_.state(step));
  std::vector<std::int32_t> values;
  machine_.estimate_all(states, values);
  std::vector<float> priors;
  for (std::size_t step = 0; step < states.size(); ++step)
    priors.push_back(static_cast<float>(values[step * roles + role]));
  stretch(priors);
  for (std::size_t step = 0; step < states.size(); ++step) {
    const StateInfo* after = expander_.position(step);
    if (after != nullptr && after->terminal) priors[step] = static_cast<float>(after->goals[role]) / 100;
  }
  return priors;
}

}  // namespace ludex::mcts
