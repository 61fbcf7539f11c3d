#pragma once

#include <deque>
#include <optional>
#include <unordered_set>
#include <vector>

#include "search/observation.h"

namespace ludex::belief {

// How far an observation that came from another program can be trusted.
enum class Reliability : std::uint8_t {
  sure,
  move_unconfirmed,  // it is only the move that the role asked for, and the referee may have played another
  lost,              // nothing is known of the step
};

// Finds some of the states that agree with all that a role did and saw, in a match that is not over. It keeps
// a bounded number for each step, and goes back to earlier steps when the latest ones die out. The states are
// possible ones, and not a fair sample. It backtracks as HyperPlay does (Schofield, Cerexhe and Thielscher,
// 2012), but keeps states in place of histories, and has no weights.
class ConsistentStates {
 public:
  ConsistentStates(const Game& game, Role role, std::uint64_t seed, std::size_t capacity = 128);

  // Its own move is no_move if it is not known.
  void observe(Observation observation, Reliability reliability = Reliability::sure);
  // Returns whether it has all the states that it wants. If the deadline comes first, a later call goes on
  // from there. Any machine for the game will do.
  bool search(StateMachine& machine, const Deadline& deadline);

  // Of the present step.
  [[nodiscard]] std::vector<State> states() const;
  [[nodiscard]] bool has_states() const { return !steps_.back().open.empty(); }
  // Those that are legal in the most states, and so in all if the role can know its moves. While there is no
  // state, they are those of the last step that had one.
  [[nodiscard]] const std::vector<Move>& legal_moves() const { return legal_moves_; }
  // No history fits the observations, so the percepts are ignored.
  [[nodiscard]] bool contradicted() const { return contradicted_; }

 private:
  // It tries its joint moves in a scattered order: number n is first + n * stride, modulo their count.
  struct Node {
    State state;
    std::size_t substitutions = 0;  // of own moves, on the way here
    std::vector<Choices> choices = {};
    std::uint64_t joint_moves = 0;  // 0 until it is first expanded
    std::uint64_t untried = 0;
    std::uint64_t next = 0;
    std::uint64_t stride = 1;
    JointMove likeliest = {};  // to try before them all
  };
  struct Step {
    Observation observation = {};  // of the step that led here
    Reliability reliability = Reliability::sure;
    std::deque<Node> open = {};  // those with joint moves left to try; the newest is last
    std::unordered_set<std::uint64_t> seen = {};
  };

  bool work(StateMachine& machine);
  void restart(StateMachine& machine);
  void relax();
  std::optional<std::size_t> pick_step();
  void expand(StateMachine& machine, std::size_t step);
  void open_joint_moves(Node& node, const Step& target);
  static JointMove next_joint_move(Node& node);
  void admit(StateMachine& machine, std::vector<Node> nodes, Step& step);
  void count_legal_moves();

  const Game& game_;
  Role role_;
  std::size_t capacity_;
  Random random_;
  std::deque<Step> steps_;
  std::vector<Move> legal_moves_;

  bool started_ = false;
  std::optional<std::size_t> following_;  // the step to go on from, on the way to the present
  std::size_t passes_ = 0;
  std::size_t work_on_this_step_ = 0;
  std::size_t remembered_ = 0;
  bool dropped_some_ = false;
  std::size_t substitutions_allowed_ = 0;
  bool contradicted_ = false;
};

}  // namespace ludex::belief
