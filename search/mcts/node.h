#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "search/eval/move_tallies.h"
#include "search/sampling_agent.h"

namespace ludex::mcts {

struct Node;

using eval::MoveId;
using eval::RewardSum;

// Leads to the child of one joint move, at a node where several roles have a choice.
struct Edge {
  std::uint64_t joint_move = 0;
  Node* child = nullptr;
  Edge* next = nullptr;
};

// One role's move at a node. Roles keep their statistics apart, which is what simultaneous moves need.
struct Arm {
  static constexpr std::uint16_t most_steps = 0x7FFF;

  std::uint32_t visits = 0;
  std::uint16_t pending = 0;     // descents of this batch
  std::uint16_t steps : 15 = 0;  // within which the searcher gets what this move is proved to give it
  std::uint16_t solved : 1 = 0;  // its child is
  float mean = 0;
  float variance = 0;
  float prior = 0;  // from 0 to 1
  // What has been proved of the reward: the role's own, or where no player chooses the searcher's.
  float lower = -MoveScore::unbounded;
  float upper = MoveScore::unbounded;
  MoveId id = 0;
  // Only the arms of a node's `mover` lead anywhere.
  Node* child = nullptr;
  Edge* edges = nullptr;
};

// For any arm with visits, a mean and a variance.
template <class Statistics>
void add_reward(Statistics& arm, float reward) {
  const float share = 1 / static_cast<float>(++arm.visits);
  const float surprise = reward - arm.mean;
  arm.mean += share * surprise;
  arm.variance = (1 - share) * (arm.variance + share * surprise * surprise);
}

// An arm's part in a mixed strategy.
struct Stake {
  float gain = 0;  // summed estimates: of its reward in EXP3, and of its regret in regret matching
  float probability_sum = 0;
};

// What UCB1 needs of four arms, laid out for vector instructions. An arm's score is value + c sqrt(ln N)
// doubt.
struct ScoreBlock {
  static constexpr std::size_t arms = 4;
  static constexpr float barred = -1e6F;

  static std::size_t needed_for(std::size_t count) { return (count + arms - 1) / arms; }

  std::array<float, arms> value = {barred, barred, barred, barred};
  std::array<float, arms> doubt = {};
};

struct RoleArms {
  std::span<const Move> moves;
  const std::uint32_t* weights = nullptr;  // as in Choices
  // These come when a descent first goes on from the node, and only for its mover and roles with a choice.
  Arm* first_arm = nullptr;
  Stake* stakes = nullptr;
  std::uint32_t* order = nullptr;  // of the arms, by falling prior
  ScoreBlock* scores = nullptr;    // if nothing but the arms themselves goes into them

  [[nodiscard]] std::span<Arm> arms() const { return {first_arm, first_arm != nullptr ? moves.size() : 0}; }
};

struct Node {
  // A solved node is an inner one whose rewards under best play are known. One with a fault ends its lines.
  enum class Status : std::uint8_t { expanding, leaf, inner, faulty, solved, terminal };

  Status status = Status::expanding;
  bool simultaneous = false;  // several roles have a choice, and chance may be one
  bool has_proofs = false;    // of some arm
  std::uint16_t mover = 0;    // the role with the most moves
  std::uint16_t steps = 0;    // within which the searcher gets `lower`
  std::uint32_t visits = 0;   // the descents that went on from here, pending ones too
  std::uint32_t last_descent = 0;
  // What has been proved of the searcher's reward.
  float lower = -MoveScore::unbounded;
  float upper = MoveScore::unbounded;
  float amaf_playouts = 0;
  std::span<RewardSum> amaf;  // by MoveId
  std::span<const Word> state;
  RoleArms* sides = nullptr;  // for each role, once the moves are listed
  // For each role: the exact rewards, or until it is solved those of its mover's best proved move, if any.
  float* rewards = nullptr;
  Node* copy = nullptr;  // while the tree is being collected

  [[nodiscard]] bool is_proved() const { return status >= Status::solved; }
  // For the searcher. The others' rewards may still be unknown.
  [[nodiscard]] bool has_exact_value() const { return is_proved() || lower >= upper - reward_tolerance; }
  [[nodiscard]] bool ends_descents() const { return status >= Status::faulty; }
};

// The arm that one role took at one node.
struct Pick {
  std::uint32_t arm = 0;
  float probability = 1;
};

}  // namespace ludex::mcts
