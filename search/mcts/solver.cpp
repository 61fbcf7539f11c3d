#include "search/mcts/solver.h"

#include <algorithm>

namespace ludex::mcts {

void propagate_proof(const Node& terminal, const Node& root, const Game& game) {
  for (const Node* node = &terminal; node != &root; node = node->parent) {
    Node& parent = *node->parent;
    const Role mover = parent.filing_role;
    const std::span<Arm> arms = parent.sides[mover].arms;
    const auto deciding =
        std::ranges::count_if(parent.sides, [](const Side& side) { return side.arms.size() > 1; });
    if (deciding > 1 || (deciding == 1 && game.is_chance(mover))) return;

    arms[node->picks[mover]].proved = static_cast<float>(std::max(node->goals[mover], 0)) / 100;
    const Arm& best = *std::ranges::max_element(arms, {}, &Arm::proved);
    if (parent.has_goals() || (best.proved < 1 && std::ranges::count(arms, unproved, &Arm::proved) > 0))
      return;
    parent.status = Node::Status::solved;
    parent.goals = best.children->goals;
  }
}

}  // namespace ludex::mcts
