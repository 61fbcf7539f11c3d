#pragma once

#include <vector>

#include "search/mcts/node.h"
#include "search/mcts/settings.h"

namespace ludex::mcts {

// Picks a player's arm at a node, and credits it with a reward. It adds to the selection rule RAVE (Gelly and
// Silver, 2007), GRAVE (Cazenave, 2015), and progressive bias and widening (Chaslot and others, 2008).
class TreePolicy {
 public:
  // `ties_matter` is the solver's.
  TreePolicy(const Game& game, const MctsSettings& settings, bool ties_matter, Random& random)
      : game_(game), settings_(settings), ties_matter_(ties_matter), random_(random) {}

  // Counted from 1 in each search.
  void begin_iteration(std::uint64_t number) { bandit_ = settings_.bandit_for(number); }
  // `amaf` has the values by MoveId, or none.
  Pick pick(const Node& node, Role role, std::span<const RewardSum> amaf);
  void change_pending(const Node& node, const RoleArms& side, std::uint32_t arm, int change) {
    side.first_arm[arm].pending = static_cast<std::uint16_t>(side.first_arm[arm].pending + change);
    if (side.scores != nullptr) score_arm(side, arm, worthless_at(node, side));
  }
  void credit(const Node& node, const RoleArms& side, Pick pick, float reward);

  // Plain UCB1 picks by scores that are kept up to date, which is several times as quick as appraising each
  // arm.
  [[nodiscard]] bool can_keep_scores(const RoleArms& side) const;
  // When the side is new, and whenever a proof has changed its arms.
  void score_arms(const Node& node, const RoleArms& side);

  // Whether the role moves at once with another player.
  [[nodiscard]] bool faces_a_rival(const Node& node, Role role) const;
  // The mean strategy at a side with stakes, without the moves that only exploration played.
  [[nodiscard]] std::vector<double> mean_strategy(const RoleArms& side) const;

 private:
  Pick pick_mixed(const RoleArms& side);
  [[nodiscard]] std::optional<std::uint32_t> neglected_arm(const Node& node, const RoleArms& side) const;
  [[nodiscard]] std::uint32_t best_scored(const Node& node, const RoleArms& side) const;
  void score_arm(const RoleArms& side, std::uint32_t index, float worthless);
  // An arm that cannot give more is left out, since another is proved to be the better.
  [[nodiscard]] float worthless_at(const Node& node, const RoleArms& side) const {
    const float guaranteed =
        node.has_proofs ? std::ranges::max(side.arms(), {}, &Arm::lower).lower : -MoveScore::unbounded;
    return guaranteed + (ties_matter_ ? -reward_tolerance : reward_tolerance);
  }
  void list_candidates(const Node& node, const RoleArms& side, std::span<const RewardSum> amaf);
  [[nodiscard]] Candidate appraise(const Arm& arm, std::span<const RewardSum> amaf) const;

  const Game& game_;
  const MctsSettings& settings_;
  bool ties_matter_;
  Random& random_;
  Bandit bandit_;
  std::uint64_t shuffle_ = random_.bits();  // orders the untried arms
  std::vector<Candidate> candidates_;
  std::vector<std::uint32_t> untried_;
  std::vector<std::uint32_t> awaited_;  // their only visits are pending
  std::vector<float> probabilities_;
};

}  // namespace ludex::mcts
