#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "interpreter/state.h"

namespace ludex {

// How a playout's players choose. Each part narrows the moves that the parts above it leave.
struct PlayoutStyle {
  // A role that alone has a choice takes a move that ends the game with goal 100 for it, if there is one.
  bool decisive = false;
  // The rule file's replies, and then its odds.
  bool advice = false;
  // With probability `greed`, a role takes its best move by this list, in which the best comes first. Moves
  // that are not listed come before them all.
  std::vector<std::vector<Move>> ranking;
  double greed = 0;
  // For each role, the odds of its moves, in place of the advice's; a move not listed has 1. Chance keeps the
  // odds of the rules.
  std::vector<std::unordered_map<Move, std::uint32_t>> weights;
  // With this probability, a role that alone has a choice takes a move after which the rule file's heuristic
  // is highest for it. Trying every move takes playouts out of the lanes.
  double by_heuristic = 0;

  [[nodiscard]] bool is_uniform() const {
    return !decisive && !advice && ranking.empty() && weights.empty() && by_heuristic == 0;
  }
};

// How to play states out. By default each role draws uniformly, and chance by its odds, to the end.
struct PlayoutPlan {
  std::uint64_t playouts_per_start = 1;
  PlayoutStyle style;
  // For each start, its first joint moves. Where one holds no_move or an illegal move, that role draws.
  std::vector<std::vector<JointMove>> forced;
  // Each time that chance has several moves, it makes the next of these, or draws if that one is illegal.
  std::vector<Move> chance_sequence;
  std::vector<std::size_t> chance_made;  // for each start, how much of that sequence lies before it
  // A playout that is cut off here adds nothing to the goals.
  std::optional<std::size_t> depth_limit;
  // A playout that meets a fault of the rules counts as cut off there, with no points, and nothing is thrown.
  bool tolerant = false;
  // A pass costs the same for a few lanes as for all. So up to this share of a batch's playouts may be cut
  // off, with no points, once they are half as long again as the mean.
  double stragglers = 0;

  // What to report beside the sums of the goals.
  bool endings = false;
  bool lengths = false;
  bool moves_played = false;
  std::optional<std::uint64_t> traced;  // the playout whose states to report, which changes no draw
  bool record = false;                  // it takes playouts out of the lanes

  [[nodiscard]] bool is_plain() const {
    return style.is_uniform() && forced.empty() && chance_sequence.empty() && !depth_limit && !moves_played &&
           !record;
  }
};

struct PlayoutRecord {
  std::size_t start = 0;
  std::vector<JointMove> moves;
  State last;
  std::vector<int> goals;  // empty if cut off
};

// How one playout came out for one role.
struct Ending {
  int goal = no_goal;  // no_goal if the playout was cut off; a missing goal of chance is 0
  // The score, or if cut off the rule file's heuristic; 0 where the rules give none.
  std::int32_t points = 0;
};

// Which playouts a role made a move in. Playout n is bit n % 64 of word n / 64.
struct PlayedMove {
  Role role = 0;
  Move move = no_move;
  std::size_t first_word = 0;  // in PlayoutResults::played_in
};

// Playouts are numbered in the order of their starts.
class PlayoutResults {
 public:
  PlayoutResults(std::size_t starts, std::size_t roles, const PlayoutPlan& plan = {});

  [[nodiscard]] std::uint64_t finished(std::size_t start) const { return finished_[start]; }
  // A missing goal of the chance role counts as 0.
  [[nodiscard]] std::uint64_t goal_sum(std::size_t start, Role role) const {
    return goal_sums_[start * roles_ + role];
  }
  [[nodiscard]] double mean_goal(std::size_t start, Role role) const {
    return static_cast<double>(goal_sum(start, role)) / static_cast<double>(finished(start));
  }
  [[nodiscard]] const Ending& ending(std::size_t playout, Role role) const {
    return endings[playout * roles_ + role];
  }

  [[nodiscard]] std::size_t words_per_move() const { return words_per_move_; }

  // For the engines:
  Ending& ending(std::size_t playout, Role role) { return endings[playout * roles_ + role]; }
  // Returns its first word.
  std::size_t add_played(Role role, Move move);
  void sort_played(const TermStore& terms);
  // Of a playout that reached the end of the game.
  void add_ending(std::size_t start, std::uint64_t playout, std::size_t length, const StateInfo& end);
  void add_finished(std::size_t start, std::uint64_t count) { finished_[start] += count; }
  void add_goals(std::size_t start, Role role, std::uint64_t sum) {
    goal_sums_[start * roles_ + role] += sum;
  }

  std::uint64_t steps = 0;
  std::uint64_t faults = 0;
  std::vector<Ending> endings;         // for each playout and role
  std::vector<std::uint32_t> lengths;  // for each playout that finished, its steps
  // Each move that a player made in some playout, in the order of roles and then of moves.
  std::vector<PlayedMove> played;
  std::vector<std::uint64_t> played_in;
  std::vector<State> trace;
  std::vector<PlayoutRecord> records;

 private:
  std::size_t roles_;
  std::size_t words_per_move_;
  std::vector<std::uint64_t> finished_;
  std::vector<std::uint64_t> goal_sums_;
};

}  // namespace ludex
