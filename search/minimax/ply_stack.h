#pragma once

#include <memory>
#include <vector>

#include "search/agent.h"
#include "search/eval/evaluator.h"
#include "search/minimax/step_shape.h"
#include "search/proof/search_aids.h"
#include "search/proof/sum_check.h"

namespace ludex::minimax {

// Where a node is held: as a child of the open node one ply nearer the root. The root is {0, 0}.
struct NodeAddress {
  std::size_t ply = 0;
  std::size_t index = 0;

  [[nodiscard]] NodeAddress child(std::size_t number) const { return {ply + 1, number}; }
};

// The part of the game tree that a depth-first search holds: the children of one node at each ply. They are
// made, inspected and valued when first asked for. Where that takes a pass of the lanes, their siblings go
// too. Any call may throw Cancelled.
class PlyStack {
 public:
  PlyStack(StateMachine& machine, Role us, eval::Evaluator& evaluator, const SearchAids& aids);

  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] const SearchAids& aids() const { return aids_; }
  [[nodiscard]] Role us() const { return us_; }
  [[nodiscard]] bool has_lanes() const { return batch_ > 1; }
  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  // Whether a step is a short run of machine code.
  [[nodiscard]] bool has_quick_steps() const { return batch_ < lanes_; }
  [[nodiscard]] bool has_costly_leaves() const { return has_costly_leaves_; }

  void start(const State& root, const Budget& budget);
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  // Counts a node against the budget.
  void count_visit() {
    constexpr std::uint64_t visits_between_checks = 64;
    if (visits_ >= most_visits_) throw Cancelled();
    if (++visits_ % visits_between_checks == 0) deadline_.check();
  }
  // For work done outside it.
  void count_visits(std::uint64_t count) { visits_ += count; }
  [[nodiscard]] std::uint64_t visits() const { return visits_; }
  [[nodiscard]] Budget budget_left() const {
    return {deadline_, most_visits_ == Budget::unlimited ? most_visits_
                                                         : most_visits_ - std::min(visits_, most_visits_)};
  }

  std::uint64_t key(NodeAddress place) {
    Node& asked = node(place);
    if (asked.key.hash == 0) asked.key = aids_.key_of(asked.state);
    return asked.key.hash;
  }
  // A table numbers cells as the state that stands for all the images does. The node is open, and has its
  // key.
  std::size_t cell_for_table(NodeAddress place, std::size_t cell) {
    const std::size_t symmetry = node(place).key.symmetry;
    return symmetry == 0 ? cell : plies_[place.ply + 1]->shape.cell_in_image(cell, aids_.symmetry(symmetry));
  }
  std::optional<std::size_t> cell_from_table(NodeAddress place, std::optional<std::size_t> cell) {
    const std::size_t symmetry = node(place).key.symmetry;
    if (symmetry == 0 || !cell) return cell;
    return plies_[place.ply + 1]->shape.cell_from_image(*cell, aids_.symmetry(symmetry));
  }
  const State& state(NodeAddress place) { return node(place).state; }
  const StateInfo& position(NodeAddress place) {
    Node& asked = node(place);
    if (!asked.inspected) inspect(place, asked);
    return asked.position;
  }
  // It may be found without listing the moves.
  bool is_terminal(NodeAddress place) {
    const Node& asked = node(place);
    return (asked.inspected || has_lanes() || machine_.is_terminal(asked.state)) && position(place).terminal;
  }
  // Whether an outlook takes only a short run of machine code, and so may be asked for.
  [[nodiscard]] bool has_outlooks() const { return !aids_.tactics().cases.empty(); }
  // Valid until the next call.
  const Outlook& outlook(NodeAddress place) {
    scout_.look_at(node(place).state, outlook_);
    if (outlook_.win != nullptr) sums_.note(game_, *outlook_.win);
    return outlook_;
  }
  // Leaves a node out of its siblings' inspection, since it may never need one.
  void put_off(NodeAddress place) { node(place).put_off = true; }
  // Makes a node without its siblings, which will probably not be needed.
  void make_alone(NodeAddress place) { make(*plies_[place.ply], place.index, 1); }
  // For each role, of a node that is not terminal. Valid until the parent is opened again.
  std::span<const Value> estimates(NodeAddress place);
  Value our_estimate(NodeAddress place);
  // The evaluator's priors for the moves of an open node that is one player's turn.
  void rate_moves(NodeAddress place, std::vector<float>& priors);
  // Makes room for the children of a node that is not terminal, in place of those held at that ply.
  const StepShape& open(NodeAddress place);

  [[nodiscard]] GoalSums& sums() { return sums_; }
  [[nodiscard]] const GoalSums& sums() const { return sums_; }

 private:
  struct Node {
    State state;
    Symmetries::Canonical key;  // 0 until it is needed
    StateInfo position;
    std::uint64_t opening = 0;  // of its ply, for which it was made
    bool inspected = false;
    bool estimated = false;
    bool put_off = false;
  };
  struct Ply {
    const State* parent = nullptr;
    StepShape shape;
    std::size_t size = 1;
    std::uint64_t opening = 0;  // counts them
    std::vector<Node> nodes;  // it grows as they are made, and never shrinks, so that their memory is reused
    std::vector<Value> estimates;

    [[nodiscard]] bool has_made(const Node& node) const { return node.opening == opening; }
  };

  Node& node(NodeAddress place) {
    Ply& ply = *plies_[place.ply];
    if (place.index >= ply.nodes.size() || !ply.has_made(ply.nodes[place.index]))
      make(ply, place.index, batch_);
    return ply.nodes[place.index];
  }
  void allow_for_unwinding();
  void make(Ply& ply, std::size_t index, std::size_t batch);
  static void make_room(Ply& ply, std::size_t nodes);
  void make_in_the_lanes(Ply& ply, std::size_t index, std::size_t batch);
  void inspect_in_the_lanes(NodeAddress place);
  static void note_made(const Ply& ply, Node& made);
  void inspect(NodeAddress place, Node& asked);
  // Fills chosen_ and states_ with that node, and the siblings in its batch that are wanted.
  template <class Wanted>
  void gather(Ply& ply, std::size_t index, std::size_t batch, const Wanted& wanted);

  StateMachine& machine_;
  const Game& game_;
  Role us_;
  eval::Evaluator& evaluator_;
  const SearchAids& aids_;
  Scout scout_;
  Outlook outlook_;
  bool has_costly_leaves_;
  std::size_t roles_;
  std::size_t lanes_;
  std::size_t batch_;
  std::vector<std::unique_ptr<Ply>> plies_;

  Deadline deadline_;
  std::size_t plies_allowed_for_ = 0;  // by bringing the deadline forward
  std::uint64_t visits_ = 0;
  std::uint64_t most_visits_ = 0;
  GoalSums sums_;

  std::vector<std::size_t> chosen_;
  std::vector<const State*> states_;
  std::vector<Move> moves_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
  std::vector<StateInfo> positions_;
  std::vector<double> values_;
};

}  // namespace ludex::minimax
