#pragma once

#include <vector>

#include "search/mcts/node.h"
#include "search/mcts/settings.h"

namespace ludex::mcts {

// Picks a player's arm at a node, and credits it with a reward. It adds to the selection rule RAVE (Gelly and
// Silver, 2007), GRAVE (Cazenave, 2015), and progressive bias and widening (Chaslot and others, 2008).
class TreePolicy {
 public:
  // What a pick goes by, beside the side's own statistics.
  struct Situation {
    bool faces_a_rival = false;            // another player moves at once with it
    std::span<const RewardSum> amaf = {};  // by MoveId
    // At an information set, the arms that are legal this time.
    std::span<const std::uint32_t> legal = {};
  };

  TreePolicy(const Game& game, const MctsSettings& settings, Random& random);

  // Counted from 1 in each search.
  void begin_iteration(std::uint64_t number) { bandit_ = settings_.bandit_for(number); }
  // The arm has a virtual loss until it is credited or withdrawn.
  Pick take(RoleArms& side, const Situation& situation);
  // For a side whose arm is not a player's choice.
  static void take(RoleArms& side, std::uint32_t arm) {
    ++side.first_arm[arm].pending;
    ++side.visits;
  }
  void credit(RoleArms& side, Pick pick, float reward);
  static void withdraw(RoleArms& side, std::uint32_t arm) {
    --side.first_arm[arm].pending;
    --side.visits;
    side.has_stale_scores = true;
  }

  // UCB1 picks by scores that are kept from one descent to the next, which is several times as quick as
  // appraising each arm.
  [[nodiscard]] bool can_keep_scores(const RoleArms& side) const;
  // The mean strategy at a side with stakes, without the moves that only exploration played.
  [[nodiscard]] std::vector<double> mean_strategy(const RoleArms& side) const;

 private:
  Pick pick(RoleArms& side, const Situation& situation);
  Pick pick_mixed(const RoleArms& side);
  std::uint32_t pick_by_rule(const RoleArms& side, const Situation& situation);
  [[nodiscard]] std::optional<std::uint32_t> neglected_arm(const RoleArms& side) const;
  std::uint32_t best_scored(const RoleArms& side);
  float score_of_unknown(bool is_awaited);
  void score_arms(const RoleArms& side, std::span<const RewardSum> amaf);
  void score_arm(const RoleArms& side, std::uint32_t index, std::span<const RewardSum> amaf);
  void score_by_appraisal(const RoleArms& side, std::uint32_t index, std::span<const RewardSum> amaf);
  // Whether it is not solved, and no other is proved to be the better.
  [[nodiscard]] bool can_matter(const RoleArms& side, std::uint32_t arm) const {
    return side.proofs == nullptr ||
           (!side.proofs[arm].solved && side.proofs[arm].upper > side.guaranteed + margin_to_matter_);
  }
  void list_candidates(const RoleArms& side, const Situation& situation);
  void list_by_priors(const RoleArms& side, std::span<const std::uint32_t> legal);
  [[nodiscard]] Candidate appraise(const RoleArms& side, std::uint32_t index,
                                   std::span<const RewardSum> amaf) const;

  const MctsSettings& settings_;
  float margin_to_matter_;
  bool looks_for_neglect_;
  Random& random_;
  Bandit bandit_;
  std::uint64_t shuffle_ = random_.bits();  // orders the untried arms
  std::vector<Candidate> candidates_;
  std::vector<std::uint32_t> untried_;
  std::vector<std::uint32_t> awaited_;  // their only visits are pending, and no others have fewer
  std::vector<float> probabilities_;
};

}  // namespace ludex::mcts
