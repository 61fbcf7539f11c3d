#include "search/minimax/root_proof.h"

namespace ludex::minimax {

RootProver::RootProver(StateMachine& machine, PlyStack& tree, const MinimaxSettings& settings)
    : tree_(tree),
      settings_(settings),
      search_(machine, tree.us(), settings.table_bytes, tree.sums()),
      goals_(tree.game().traits().possible_goals(tree.us())),
      suits_the_game_(!tree.game().traits().chance && goals_.size() > 1) {}

// The verdict is on the goal with this index.
void RootProver::add(proof::GoalProof verdict, std::size_t goal, Bounds& bounds) const {
  const auto steps = static_cast<Height>(verdict.steps);
  Bounds proof{0, top, goals_.front() * per_goal, goals_.back() * per_goal};
  if (verdict.is_reached) {
    proof.floor = goals_[goal] * per_goal;
    proof.floor_height = steps;
  } else {
    proof.ceiling = goals_[goal - 1] * per_goal;
    proof.ceiling_height = steps;
  }
  bounds.add_proofs(proof);
}

void RootProver::find_value(RootResult& finding) {
  const bool is_our_turn = finding.moves.size() > 1;
  for (std::size_t lowest = 0, highest = goals_.size() - 1; lowest < highest;) {
    const std::size_t goal = highest - (highest - lowest - 1) / 2;
    const proof::GoalProof verdict = search_.decide(tree_.state({}), goals_[goal]);
    add(verdict, goal, finding.value);
    (verdict.is_reached ? lowest : highest) = verdict.is_reached ? goal : goal - 1;
    if (!is_our_turn) {
      add(verdict, goal, finding.moves[0]);
      continue;
    }
    std::size_t move = 0;
    for (const std::optional<proof::GoalProof>& after : search_.verdicts_after_moves()) {
      if (after) add({after->is_reached, after->steps + 1}, goal, finding.moves[move]);
      ++move;
    }
  }
}

void RootProver::find_equal_moves(RootResult& finding) {
  const auto goal =
      static_cast<std::size_t>(std::ranges::find(goals_, finding.value.floor / per_goal) - goals_.begin());
  tree_.open({});
  for (std::size_t move = 0; move < finding.moves.size(); ++move) {
    Bounds& known = finding.moves[move];
    if (known.is_proved() || known.ceiling < finding.value.floor) continue;
    const proof::GoalProof verdict = search_.decide(tree_.state(NodeAddress{}.child(move)), goals_[goal]);
    add({verdict.is_reached, verdict.steps + 1}, goal, known);
  }
}

void RootProver::prove(RootResult& finding) {
  if (!suits_the_game_) return;
  search_.start(tree_.budget_left().share(settings_.only_proves ? 1 : 0.5));
  try {
    find_value(finding);
    // Any win will do, and looking for more could take far longer.
    if (settings_.every_move && finding.value.floor < goals_.back() * per_goal) find_equal_moves(finding);
  } catch (const proof::ProofSearch::Unsuitable&) {
    suits_the_game_ = false;
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): what was proved by then stands
  }
  tree_.count_visits(search_.nodes());
}

}  // namespace ludex::minimax
