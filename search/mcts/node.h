#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "search/eval/move_tallies.h"
#include "search/memory/sharing.h"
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
  std::uint32_t visits = 0;
  std::uint32_t pending = 0;  // descents that are not yet backed up
  float mean = 0;
  float variance = 0;
  Node* child = nullptr;  // unless other roles choose too

  void add_reward(float reward) {
    const float share = 1 / static_cast<float>(++visits);
    const float surprise = reward - mean;
    mean += share * surprise;
    variance = (1 - share) * (variance + share * surprise * surprise);
  }
};

// What has been proved of an arm's reward: the role's own, or where no player chooses the searcher's.
struct ArmProof {
  float lower = -MoveScore::unbounded;
  float upper = MoveScore::unbounded;
  std::uint16_t steps = 0;  // within which the searcher gets what this move is proved to give it
  bool solved = false;      // its child is
};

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

// One role's choice at a node. Each array has an entry for each move, and is null if the search has no use
// for it. All but the moves and their weights come when a descent first goes on from the node.
struct RoleArms {
  std::uint32_t count = 0;
  std::uint32_t visits = 0;                  // the descents that went on from here, pending ones too
  float guaranteed = -MoveScore::unbounded;  // the highest of the lower bounds
  std::uint16_t role = 0;
  bool has_stale_scores = true;
  ScoreBlock* scores = nullptr;
  Arm* first_arm = nullptr;
  ArmProof* proofs = nullptr;  // from the first proof on
  Stake* stakes = nullptr;
  float* priors = nullptr;  // from 0 to 1
  Move* first_move = nullptr;
  std::uint32_t* weights = nullptr;  // as in Choices
  MoveId* ids = nullptr;
  std::uint32_t* order = nullptr;  // of the arms, by falling prior
  Edge** edges = nullptr;
  // At an information set, whose moves come as they are met: the visits in which each was legal.
  std::uint32_t* available = nullptr;

  [[nodiscard]] std::span<const Move> moves() const { return {first_move, count}; }
  [[nodiscard]] std::span<Arm> arms() const { return {first_arm, first_arm != nullptr ? count : 0}; }
  [[nodiscard]] ArmProof proof(std::size_t arm) const { return proofs != nullptr ? proofs[arm] : ArmProof{}; }
};

// The playouts below a node in which each move was made. Descendants read it too, so it has its own lock,
// which is taken after a node's.
struct AmafTable {
  SpinLock lock;
  Published<float> playouts;
  std::span<RewardSum> tallies;  // by MoveId
};

// A state or an information set. Its key follows it in memory, and is the state's words or the set's hash.
struct Node {
  // A solved node is an inner one whose rewards under best play are known. One with a fault ends its lines.
  enum class Status : std::uint8_t { unlisted, listed, inner, faulty, solved, terminal };

  SpinLock lock;
  Published<Status> status;
  std::uint16_t side_count = 0;
  Published<std::uint16_t> steps;  // within which the searcher gets `lower`
  std::uint16_t ply = 0;           // one more than its first parent's, modulo the range
  // What has been proved of the searcher's reward.
  Published<float> lower{-MoveScore::unbounded};
  Published<float> upper{MoveScore::unbounded};
  // For the mover, which has the most moves, and then each other role that has a choice.
  RoleArms* first_side = nullptr;
  // For each role: the exact rewards, or until it is solved those of its mover's best proved move, if any.
  float* rewards = nullptr;
  AmafTable* amaf = nullptr;
  Move* joint_move = nullptr;  // each role's first move
  Node* copy = nullptr;        // while the tree is being collected
  std::size_t key_words = 0;

  [[nodiscard]] std::span<const Word> key() const {
    return {reinterpret_cast<const Word*>(this + 1), key_words};
  }
  [[nodiscard]] std::span<RoleArms> sides() const { return {first_side, side_count}; }
  [[nodiscard]] RoleArms& mover() const { return *first_side; }
  [[nodiscard]] const RoleArms* side_of(Role role) const {
    const std::span<RoleArms> all = sides();
    const auto side = std::ranges::find(all, role, &RoleArms::role);
    return side == all.end() ? nullptr : &*side;
  }
  // Chance may be one of the roles that choose.
  [[nodiscard]] bool is_simultaneous() const { return side_count > 1; }
  [[nodiscard]] bool is_leaf() const { return status.get() < Status::inner; }
  [[nodiscard]] bool is_proved() const { return status.get() >= Status::solved; }
  // For the searcher. The others' rewards may still be unknown.
  [[nodiscard]] bool has_exact_value() const {
    return is_proved() || lower.get() >= upper.get() - reward_tolerance;
  }
  [[nodiscard]] bool ends_descents() const { return status.get() >= Status::faulty; }
};

// The arm that one role took at one node.
struct Pick {
  std::uint32_t arm = 0;
  float probability = 1;
};

}  // namespace ludex::mcts
