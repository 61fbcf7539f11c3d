#pragma once

#include <memory>
#include <vector>

#include "search/agent.h"
#include "search/eval/evaluator.h"
#include "search/minimax/step_shape.h"

namespace ludex::minimax {

// Where a node is held: as a child of the open node one ply nearer the root. The root is {0, 0}.
struct NodeAddress {
  std::size_t ply = 0;
  std::size_t index = 0;

  [[nodiscard]] NodeAddress child(std::size_t number) const { return {ply + 1, number}; }
};

// The part of the game tree that a depth-first search holds: the children of one node at each ply. They are
// made, inspected and valued when first asked for, together with as many siblings as the lanes take for free.
// Any call may throw Cancelled.
class PlyStack {
 public:
  PlyStack(StateMachine& machine, Role us, eval::Evaluator& evaluator);

  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] Role us() const { return us_; }
  [[nodiscard]] bool has_lanes() const { return batch_ > 1; }
  [[nodiscard]] bool has_costly_leaves() const { return evaluator_.is_costly(); }

  void start(const State& root, const Budget& budget);
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  // Counts a node against the budget.
  void count_visit() {
    constexpr std::uint64_t visits_between_checks = 64;
    if (visits_ >= most_visits_) throw Cancelled();
    if (++visits_ % visits_between_checks == 0) deadline_.check();
  }
  [[nodiscard]] std::uint64_t visits() const { return visits_; }

  std::uint64_t key(NodeAddress place) { return node(place).key; }
  const StateInfo& position(NodeAddress place);
  // Leaves a node out of its siblings' inspection, since it may never need one.
  void put_off(NodeAddress place) { node(place).put_off = true; }
  // Makes a node without its siblings, which will probably not be needed.
  void make_alone(NodeAddress place) { make(*plies_[place.ply], place.index, 1); }
  // For each role, of a node that is not terminal. Valid until the parent is opened again.
  std::span<const Value> estimates(NodeAddress place);
  // Makes room for the children of a node that is not terminal, in place of those held at that ply.
  const StepShape& open(NodeAddress place);

  // The sum of the players' goals, if it was the same at every end of the game seen so far.
  [[nodiscard]] std::optional<int> sum_seen() const { return totals_differ_ ? std::nullopt : goal_total_; }

 private:
  struct Node {
    State state;
    std::uint64_t key = 0;
    StateInfo position;
    bool made = false;
    bool inspected = false;
    bool estimated = false;
    bool put_off = false;
  };
  struct Ply {
    const State* parent = nullptr;
    StepShape shape;
    std::size_t size = 1;
    std::vector<Node> nodes;  // it grows as they are made, and never shrinks, so that their memory is reused
    std::vector<Value> estimates;
  };

  Node& node(NodeAddress place) {
    Ply& ply = *plies_[place.ply];
    if (place.index >= ply.nodes.size() || !ply.nodes[place.index].made) make(ply, place.index, batch_);
    return ply.nodes[place.index];
  }
  void allow_for_unwinding();
  void make(Ply& ply, std::size_t index, std::size_t batch);
  // Fills chosen_ and states_ with that node, and the siblings in its batch that are wanted.
  template <class Wanted>
  void gather(Ply& ply, std::size_t index, std::size_t batch, const Wanted& wanted);
  void note_ending(const StateInfo& ending);

  StateMachine& machine_;
  const Game& game_;
  Role us_;
  eval::Evaluator& evaluator_;
  std::size_t batch_;
  std::vector<std::unique_ptr<Ply>> plies_;

  Deadline deadline_;
  std::size_t plies_allowed_for_ = 0;  // by bringing the deadline forward
  std::uint64_t visits_ = 0;
  std::uint64_t most_visits_ = 0;
  std::optional<int> goal_total_;
  bool totals_differ_ = false;

  std::vector<std::size_t> chosen_;
  std::vector<const State*> states_;
  std::vector<Move> moves_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
  std::vector<StateInfo> positions_;
  std::vector<double> values_;
};

}  // namespace ludex::minimax
