#include "search/minimax/root_proof.h"

#include <utility>

namespace ludex::minimax {
namespace {

proof::GoalProof one_step_before(proof::GoalProof after) {
  return {after.is_reached, after.steps + 1, after.bound};
}

}  // namespace

RootProver::RootProver(StateMachine& machine, PlyStack& tree, const MinimaxSettings& settings,
                       proof::ProofTable& table, std::uint64_t variant)
    : machine_(machine),
      tree_(tree),
      settings_(settings),
      search_(machine, tree.us(), table, tree.aids(), tree.sums(), variant),
      goals_(tree.game().traits().possible_goals(tree.us())),
      suits_the_game_(!tree.game().traits().chance && goals_.size() > 1) {}

void RootProver::add(proof::GoalProof verdict, Bounds& bounds) const {
  const auto steps = static_cast<Height>(verdict.steps);
  Bounds proof = any_goal();
  if (verdict.is_reached) {
    proof.floor = verdict.bound * per_goal;
    proof.floor_height = steps;
  } else {
    proof.ceiling = verdict.bound * per_goal;
    proof.ceiling_height = steps;
  }
  bounds.add_proofs(proof);
}

// Asks about the `first` goals, and then halves those that the bounds leave open, until there is one.
template <class Decide>
void RootProver::narrow(Bounds& bounds, std::span<const std::size_t> first, const Decide& decide) const {
  const auto index_of = [&](Value value) {
    return static_cast<std::size_t>(std::ranges::lower_bound(goals_, value / per_goal) - goals_.begin());
  };
  bounds.add_proofs(any_goal());
  while (!bounds.is_proved()) {
    const std::size_t highest = index_of(bounds.ceiling);
    const std::size_t lowest = index_of(bounds.floor);
    const auto open =
        std::ranges::find_if(first, [&](std::size_t goal) { return lowest < goal && goal <= highest; });
    const std::size_t goal = open != first.end() ? *open : highest - (highest - lowest - 1) / 2;
    add(decide(goal), bounds);
  }
}

// The lowest goal above the mean of random games. Of a win, a draw and a loss, one question settles the first
// or the last if it is the right one.
std::size_t RootProver::likely_turning_point() try {
  Random random(0);
  const double mean =
      machine_.play_out_from(tree_.state({}), machine_.game().lanes(), random).mean_goal(0, tree_.us());
  const auto above = std::upper_bound(goals_.begin() + 1, goals_.end() - 1, mean);
  return static_cast<std::size_t>(above - goals_.begin());
} catch (const InputError&) {
  return goals_.size() - 1;  // the proof may not go where the rules are at fault
}

void RootProver::find_value(RootResult& finding) {
  std::vector<std::size_t> first = std::exchange(last_proofs_, {});
  if (first.empty() && goals_.size() > 2) first = {likely_turning_point()};
  std::vector<std::size_t> latest(2);  // that was not reached, and that was
  narrow(finding.value, first, [&](std::size_t goal) {
    const proof::GoalProof found = search_.decide(tree_.state({}), goals_[goal]);
    latest[found.is_reached ? 1 : 0] = goal;
    if (finding.moves.size() == 1) {
      add(found, finding.moves[0]);
      return found;
    }
    auto move = finding.moves.begin();
    for (const std::optional<proof::GoalProof>& after : search_.verdicts_after_moves()) {
      if (after) add(one_step_before(*after), *move);
      ++move;
    }
    return found;
  });
  last_proofs_ = std::move(latest);
}

void RootProver::value_every_move(RootResult& finding) {
  tree_.open({});
  for (std::size_t move = 0; move < finding.moves.size(); ++move) {
    narrow(finding.moves[move], last_proofs_, [&](std::size_t goal) {
      return one_step_before(search_.decide(tree_.state(NodeAddress{}.child(move)), goals_[goal]));
    });
  }
}

void RootProver::prove(RootResult& finding) {
  if (!suits_the_game_) return;
  search_.start(tree_.budget_left().share(settings_.only_proves ? 1 : 0.5));
  try {
    find_value(finding);
    if (settings_.every_move) value_every_move(finding);
  } catch (const proof::ProofSearch::Unsuitable&) {
    suits_the_game_ = false;
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): what was proved by then stands
  }
  tree_.count_visits(search_.nodes());
}

}  // namespace ludex::minimax
