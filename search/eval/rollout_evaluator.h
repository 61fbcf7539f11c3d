#pragma once

#include <memory>
#include <vector>

#include "search/eval/evaluator.h"
#include "search/eval/playout_policies.h"
#include "search/eval/rewards.h"

namespace ludex::eval {

// Values the leaves of a Monte Carlo search by playouts that share the lanes, under policies that may learn
// from them. A move's prior is its mean reward wherever it was made.
class RolloutEvaluator final : public Evaluator {
 public:
  // `options` choose the policies and the material. With `tallies_moves`, it lists the moves played even if
  // no policy asks for them.
  RolloutEvaluator(StateMachine& machine, const RolloutSettings& settings, const OptionValues& options,
                   Random& random, bool tallies_moves = false);

  // From now on this share of each value comes from the other evaluator, as in AlphaGo (Silver and others,
  // 2016). If the shares add up to 1 there are no playouts, unless their moves are counted.
  void blend_with(std::unique_ptr<Evaluator> other, float share);

  void evaluate(States states, std::vector<double>& values) override;
  void rate_moves(std::span<const Decision> decisions, std::vector<float>& priors) override;
  [[nodiscard]] std::uint64_t playouts() const override { return playouts_; }

  [[nodiscard]] Rewards& rewards() { return rewards_; }
  [[nodiscard]] const Rewards& rewards() const { return rewards_; }
  [[nodiscard]] PlayoutPlan& plan() { return plan_; }
  // Of the last batch.
  [[nodiscard]] const PlayoutResults& results() const { return results_; }
  [[nodiscard]] MoveIds& ids() { return ids_; }
  [[nodiscard]] const MoveTallies& tallies() const { return tallies_; }

  // For a move that was made before the playouts. It learns of their own moves by itself.
  void learn(MoveId id, RewardSum tally) { means_.add(id, tally); }
  // The search has moved on to a later state.
  void age();

 private:
  void play_out(States states);
  void read_endings(std::size_t states);

  StateMachine& machine_;
  Random& random_;
  std::size_t roles_;
  Rewards rewards_;
  std::vector<std::unique_ptr<PlayoutPolicy>> policies_;
  PlayoutPlan plan_;
  PlayoutResults results_{0, 0};
  std::uint64_t playouts_ = 0;
  MoveIds ids_;
  MoveTallies tallies_;
  MoveMeans means_;
  std::vector<std::pair<std::unique_ptr<Evaluator>, float>> others_;  // with their shares
  float own_share_ = 1;

  std::vector<float> playout_rewards_;  // for each playout and role
  std::vector<RewardSum> totals_;       // by MoveId
  std::vector<float> mean_rewards_;     // for each state and role
};

}  // namespace ludex::eval
