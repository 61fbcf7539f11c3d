#pragma once

#include "search/belief/stepper.h"
#include "search/net/network_evaluator.h"

namespace ludex::hidden {

// Plays on from many states by a network's policy, for a short way, and takes its values there. The role
// makes its likeliest moves, and the other players draw theirs.
class PolicyRollouts {
 public:
  // A rollout stops at the first choice after so many steps, or so many of chance's draws. Those keep
  // rollouts in step where one move takes more steps to play out than another.
  struct Horizon {
    std::size_t steps = 0;
    std::size_t draws = 0;
  };
  struct Start {
    const State* state = nullptr;
    Move move = no_move;     // the role's first
    std::uint64_t luck = 0;  // rollouts that share it share their random numbers
  };

  // The evaluator must outlive it.
  PolicyRollouts(const Game& game, Role role, net::NetworkEvaluator& evaluator, Horizon horizon);

  // The role's lead after each, as eval::GoalRange measures it, or 0 if the rules are at fault. There is none
  // if the move is not legal there. Throws Cancelled.
  std::vector<std::optional<float>> play(std::span<const Start> starts, const Deadline& deadline);
  [[nodiscard]] std::uint64_t faults() const { return faults_; }

 private:
  struct Lane {
    State state;
    std::vector<Random> luck;  // for each role
    std::size_t draws = 0;
    bool is_spoilt = false;
  };

  void play_batch(std::span<const Start> starts, const Deadline& deadline);
  belief::Lanes list_choices();
  void read_states(const belief::Lanes& lanes);
  void draw_moves(Role role, std::span<const Start> first_moves);
  void value_ends(std::span<std::optional<float>> leads);
  void read_goals(std::span<const std::size_t> lanes, std::span<std::optional<float>> leads);

  const Game& game_;
  Role role_;
  net::NetworkEvaluator& evaluator_;
  Horizon horizon_;
  std::unique_ptr<belief::Stepper> stepper_ = belief::make_stepper(game_, role_);
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();

  std::vector<Lane> lanes_;
  belief::Lanes cut_off_;
  std::uint64_t faults_ = 0;
  std::vector<std::vector<Choices>> choices_;  // for each role and lane
  std::vector<Move> moves_;
  std::vector<eval::Decision> decisions_;
  std::vector<float> odds_;
};

}  // namespace ludex::hidden
