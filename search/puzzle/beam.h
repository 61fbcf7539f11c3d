#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>

#include "search/expander.h"
#include "search/puzzle/layer.h"
#include "search/sampling_agent.h"

namespace ludex::puzzle {

// Moves to the end of the game.
struct Line {
  std::deque<Move> moves;
  int goal = no_goal;

  [[nodiscard]] bool is_worse_than(int other_goal, std::size_t other_length) const {
    return goal != other_goal ? goal < other_goal : moves.size() > other_length;
  }
};

// Beam search (Lowerre, 1976): breadth-first search of a game with one role, in which no state is visited
// twice. Where a layer is too wide, it keeps the states whose playouts score best. Any better line that it or
// a playout finds goes into `best`, and of two with the same goal the shorter is the better.
class Beam {
 public:
  Beam(StateMachine& machine, std::size_t playouts, Line& best, Random& random)
      : machine_(machine),
        highest_goal_(machine.game().traits().highest_goal(0)),
        playouts_(playouts),
        best_(best),
        random_(random),
        expander_(machine) {}

  [[nodiscard]] bool has_won() const { return best_.goal == highest_goal_; }
  // Returns whether a wider beam would be of no use. Throws Cancelled, also when the nodes in `report` reach
  // `most_nodes`.
  bool run(const State& root, std::size_t width, std::uint64_t most_nodes, SearchReport& report);
  // The most that the last run needed.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] bool may_improve(std::size_t depth, const SearchReport& report) const;
  void expand_layer(std::uint64_t most_nodes, SearchReport& report);
  void take_in_children();
  void narrow(SearchReport& report);
  void rate(std::size_t first, std::size_t end);
  void trace_playout(States starts, PlayoutPlan plan, Random random, std::size_t playout, Origin origin,
                     int goal);
  [[nodiscard]] std::uint64_t timeless_hash(StateView state) const;
  [[nodiscard]] Line line_through(Origin origin, int goal) const;

  StateMachine& machine_;
  int highest_goal_;
  std::size_t playouts_;
  Line& best_;
  Random& random_;
  Expander expander_;

  std::size_t width_ = 0;
  bool dropped_states_ = false;
  std::size_t bytes_ = 0;
  Layer layer_, next_layer_;
  std::size_t rated_ = 0;                     // of the next layer
  std::vector<std::vector<Origin>> origins_;  // for each layer after the first
  std::vector<Origin> expanding_;
  absl::flat_hash_set<std::uint64_t> seen_;
  // States that differ from an earlier one only in facts that the whole layer has gained, such as a step
  // count, are seldom worth more than it.
  std::vector<Term> common_facts_, clock_facts_;
  absl::flat_hash_set<std::uint64_t> seen_timeless_;
};

}  // namespace ludex::puzzle
