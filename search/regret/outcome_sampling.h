#pragma once

#include <unordered_map>

#include "search/belief/particle.h"
#include "search/expander.h"
#include "search/regret/strategy.h"

namespace ludex::regret {

struct SamplingSettings {
  double exploration = 0.6;  // how often the player being updated picks at random
  double targeting = 0;      // the share of the games that are targeted through the targets
  std::size_t batch = 256;
};

// Monte Carlo counterfactual regret minimisation by outcome sampling (Lanctot and others, 2009). With targets
// it is online outcome sampling (Lisy, Lanctot and Bowling, 2015). A batch of games is played side by side.
// Each goes as far as one information set that is new, and ends in a random playout. An iteration is one
// game.
class OutcomeSampling {
 public:
  OutcomeSampling(const Game& game, const SamplingSettings& settings, Strategy& strategy, Random random);

  // `targets` are histories from the root, all of one length. Returns the iterations done.
  std::uint64_t train(const State& root, const belief::Particles& targets, const Budget& budget);

 private:
  struct Decision {
    Role role;
    InformationSet* set;
    std::vector<double> odds;  // of the strategy at the time
    std::size_t taken;
    // Up to here: the role's own reach, and the probabilities of sampling, as in Episode.
    double own_reach;
    double untargeted;
    std::optional<double> targeted;  // none before the targets' depth
  };
  struct Episode {
    State state;
    StateInfo position;
    std::vector<InformationState> information_states;  // for each role
    Role learner = 0;
    std::vector<const belief::HistoryNode*> route;  // its next steps, from the last, if it is targeted
    std::uint64_t history_hash = 0;
    JointMove moves;
    std::vector<Decision> decisions;
    // Of the moves so far: under each role's strategy, and of their being sampled with and without steering.
    std::vector<double> reach;
    double targeted = 1;
    double untargeted = 1;
    bool goes_on = true;
    bool faulty = false;
  };

  void run_batch(const State& root, const belief::Particles& targets, std::size_t count);
  bool step(std::size_t depth);
  Move choose(Episode& episode, Role role, std::size_t depth);
  [[nodiscard]] double as_sampled(double targeted, double untargeted) const;
  void learn(const Episode& episode, double reward) const;

  const Game& game_;
  std::vector<Role> players_;
  std::unique_ptr<StateMachine> machine_;
  SamplingSettings settings_;
  Strategy& strategy_;
  Random random_;
  Expander expander_;
  std::vector<Episode> episodes_;
  std::size_t target_depth_ = 0;
  std::unordered_map<std::uint64_t, double> target_weights_;  // by the hash of the history
};

}  // namespace ludex::regret
