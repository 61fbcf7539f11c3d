#pragma once

#include "search/agent_options.h"
#include "search/belief/belief.h"
#include "search/belief/stepper.h"
#include "search/net/network_evaluator.h"

namespace ludex::hidden {

// Reads the other players: it weighs a belief's particles by how likely a network's policy was to make their
// moves, where the belief took them to be uniform (Rebstock and others, 2019).
class OpponentModel {
 public:
  static AgentOption option();

  OpponentModel(const Seat& seat, std::shared_ptr<const net::Model> model);

  // All of them, however long that takes.
  belief::Particles weigh(const belief::Belief& belief);
  // As many as a share of the search's budget allows. If that is too few to be worth more than the belief's
  // own particles, it returns those.
  belief::Particles weigh(const belief::Belief& belief, const Budget& search);

 private:
  // Throws Cancelled.
  belief::Particles reweighed(belief::Particles particles, const belief::Belief& belief,
                              const Deadline& deadline);
  void replay(std::span<const belief::Particle> particles, const belief::Belief& belief,
              std::span<double> log_ratios, const Deadline& deadline);
  void judge_moves(Role role, std::span<double> log_ratios);

  const Game& game_;
  Role observer_;
  Random random_;
  std::unique_ptr<belief::Stepper> stepper_;
  net::NetworkEvaluator evaluator_;
  double slowness_ = 1;  // by the clock, against what a replay was expected to take

  // For each lane.
  std::vector<State> states_;
  std::vector<Choices> choices_;
  std::vector<Move> moves_;
};

}  // namespace ludex::hidden
