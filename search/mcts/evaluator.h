#pragma once

#include <memory>
#include <vector>

#include "search/material/material.h"
#include "search/mcts/policies/policy.h"
#include "search/mcts/rewards.h"

namespace ludex::mcts {

// Values a batch of leaves by playouts under the policies, and lets the policies learn from them.
class Evaluator {
 public:
  // With `tallies_moves`, it lists the moves played even if no policy asks for them.
  Evaluator(StateMachine& machine, const MctsSettings& settings, const OptionValues& options,
            bool tallies_moves);

  [[nodiscard]] Rewards& rewards() { return rewards_; }
  [[nodiscard]] const Rewards& rewards() const { return rewards_; }
  [[nodiscard]] PlayoutPlan& plan() { return plan_; }
  // Of the last batch.
  [[nodiscard]] const PlayoutResults& results() const { return results_; }
  [[nodiscard]] MoveIds& ids() { return ids_; }
  [[nodiscard]] MoveTallies& tallies() { return tallies_; }

  // The search has moved on to a later state.
  void age();
  // Returns how many playouts met a fault. Throws Cancelled.
  std::uint64_t play_out(States leaves, Random& random);
  // Gives the mean rewards of one of those leaves, and turns the tallies to it.
  void select(std::size_t leaf, std::span<float> rewards);
  // From the tallies.
  void learn();

 private:
  void count_material(States leaves);
  void mean_of_playouts(std::size_t leaf, std::span<float> rewards);

  StateMachine& machine_;
  Rewards rewards_;
  std::vector<std::unique_ptr<PlayoutPolicy>> policies_;
  PlayoutPlan plan_;
  PlayoutResults results_{0, 0};
  MoveIds ids_;
  MoveTallies tallies_;
  std::vector<float> playout_rewards_;  // for each playout and role
  std::vector<float> leaf_rewards_;     // in its place, if the plan has no endings
  float material_share_;
  std::optional<material::MaterialCounter> material_;
  std::vector<float> material_rewards_;  // for each leaf and role
};

}  // namespace ludex::mcts
