#pragma once

#include <unordered_map>

#include "search/belief/particle.h"
#include "search/expander.h"
#include "search/regret/strategy.h"

namespace ludex::regret {

struct SamplingSettings {
  double exploration = 0.6;  // how often the player being updated picks at random
  double targeting = 0;      // the share of the episodes that are steered through the targets
  std::size_t largest_batch = 256;
};

// Monte Carlo counterfactual regret minimisation by outcome sampling (Lanctot, Waugh, Zinkevich and Bowling,
// 2009). With targets it is online outcome sampling (Lisy, Lanctot and Bowling, 2015). An iteration is one
// episode, which goes as far as one information set that is new, and ends in a rollout.
//
// It departs from them in two ways:
// - A batch of episodes is played side by side, under one strategy. They are then learned from one at a time,
//   each weighted for the strategy as the earlier ones have left it. Without that, a batch would count for
//   little more than one episode.
// - Each information set takes its mean reward off the sampled one, which lessens the noise and adds no bias.
class OutcomeSampling {
 public:
  OutcomeSampling(const Game& game, const SamplingSettings& settings, Strategy& strategy, Random random);

  // `targets` are histories from the root, all of one length. Returns the iterations done.
  std::uint64_t train(const State& root, const belief::Particles& targets, const Budget& budget);

 private:
  struct Decision {
    Role role;
    InformationSet* set;
    std::size_t taken;
    std::size_t depth;
    // The probabilities of sampling up to here, as in Episode.
    double targeted;
    double untargeted;
    double probability = 0;  // of the move, under the strategy when it is learned from
  };
  struct Episode {
    State state;
    StateInfo position;
    std::vector<InformationState> information_states;  // for each role
    Role learner = 0;
    std::span<const Move> route;  // the moves of its next steps, if it is steered
    std::uint64_t history_hash = 0;
    JointMove moves;
    std::size_t steps = 0;
    std::vector<Decision> decisions;
    // Of the moves so far: that they are sampled with and without targeting.
    double targeted = 1;
    double untargeted = 1;
    double fixed_reach = 1;  // of those that chance made, or a rival without an information set
    bool goes_on = true;
    bool faulty = false;
  };

  void aim(const State& root, const belief::Particles& targets);
  [[nodiscard]] std::size_t batch_size(const Budget& budget) const;
  void begin_episodes(const State& root, const belief::Particles& targets, std::size_t count);
  bool step(std::size_t depth);
  Move choose(Episode& episode, Role role);
  void finish_episodes();
  [[nodiscard]] double as_sampled(double targeted, double untargeted) const;
  double update_averages(Episode& episode);
  void learn(Episode& episode, std::span<const int> goals);

  const Game& game_;
  std::vector<Role> players_;
  std::unique_ptr<StateMachine> machine_;
  SamplingSettings settings_;
  Strategy& strategy_;
  Random random_;
  Expander expander_;
  std::vector<Episode> episodes_;

  State root_;
  std::size_t target_depth_ = 0;
  std::unordered_map<std::uint64_t, double> target_weights_;  // by the hash of the history
  // Since the root or the depth of the targets last changed:
  std::uint64_t episodes_here_ = 0;
  std::vector<double> mean_goals_;  // for each role

  std::vector<double> odds_;   // of the decision in hand
  std::vector<double> reach_;  // of the episode in hand, for each role
};

}  // namespace ludex::regret
