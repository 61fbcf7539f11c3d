#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "match/match.h"

// A match with people in it, which its caller drives a step at a time.
namespace ludex::table {

using ludex::Thought;

// Starts a line at the end of a saved match, which holds a move submitted for the next step.
inline constexpr std::string_view chosen_prefix = "; ludex chosen ";

struct TablePlan {
  std::map<Role, AgentSpec> agents;  // people play the other roles, but for chance
  TimeControl control = {.per_move = Seconds(1), .per_game = {}, .iterations = {}, .start_clock = {}};
  AgentSpec adviser = AgentSpec("auto");  // gives the hints
  std::size_t threads = 1;
  std::uint64_t seed = 0;
  Setups setups = {};
  std::uint64_t public_seed = 0;  // as in Seat
};

// A caller's loop is:
//
//   while (!table.over()) {
//     for (const Role role : table.agents_to_move()) table.submit(table.think(role));
//     for (const Role role : table.people_to_move()) table.submit(role, move_of_that_person);
//     table.advance();
//   }
//
// Only a role with several legal moves is asked for one. `think` and `hint` change nothing that a const
// call reads, so one of them at a time may run on another thread beside const calls.
class Table {
 public:
  // The game must outlive the table. Both throw InputError if an agent does not suit it.
  Table(const Game& game, TablePlan plan);
  // Resumes after the last step of a MOVES file. Throws SourceError at a line that cannot be played.
  Table(const Game& game, TablePlan plan, const gdl::Source& moves);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  [[nodiscard]] const Game& game() const { return history().game; }
  [[nodiscard]] const TablePlan& plan() const { return plan_; }
  [[nodiscard]] bool is_person(Role role) const;
  [[nodiscard]] std::vector<Role> people() const;
  // "human", "chance", or the agent as it was named.
  [[nodiscard]] std::string player_name(Role role) const;

  // The steps before the present state, and those of the whole match. They differ after `go_to`.
  [[nodiscard]] std::size_t step() const { return step_; }
  [[nodiscard]] std::size_t length() const { return match_.length(); }
  [[nodiscard]] bool over() const { return position().terminal; }

  // What `role` may know. The state is null in a game with hidden information.
  [[nodiscard]] const State* visible_state() const;
  [[nodiscard]] Observation observation(std::size_t step, Role role) const;
  [[nodiscard]] Setup own_setup(Role role) const;
  // Empty if it does not act, or the game is over.
  [[nodiscard]] std::span<const Move> legal_moves(Role role) const;
  // What it has submitted for this step, if anything.
  [[nodiscard]] std::optional<Move> chosen(Role role) const;

  // What only the referee may know, in a game with hidden information. That includes who has a choice.
  [[nodiscard]] const MatchHistory& history() const { return match_.history(); }
  [[nodiscard]] const State& state() const { return history().states[step_]; }
  [[nodiscard]] const StateInfo& position() const { return history().positions[step_]; }
  // Those that have a choice and have not made it.
  [[nodiscard]] std::vector<Role> people_to_move() const { return to_move(true); }
  [[nodiscard]] std::vector<Role> agents_to_move() const { return to_move(false); }
  // Of the agents that chose in an earlier step. A resumed match has none for the steps of its file.
  [[nodiscard]] std::span<const Thought> thoughts(std::size_t step) const { return thoughts_[step]; }

  // The choice of the agent in that role, which is not yet submitted. A stop request cuts the search short.
  [[nodiscard]] Thought think(Role role, const std::stop_token& stop = {});
  // The adviser's choice, from only what that role may know.
  [[nodiscard]] Thought hint(Role role, const std::stop_token& stop = {});
  // A second move for a role replaces its first. Throws InputError if the move is not legal.
  void submit(Role role, Move move);
  void submit(Thought thought);
  // Makes the step, once nobody is to move: chance draws, and a role with one move makes it. Any later steps
  // are dropped. Chance depends on the seed and the step, so an undo does not roll the dice again. If the
  // step throws RuleFault, the table stays before it, with nothing submitted.
  void advance();
  // The moves of the step after the last, if making it broke the rules. Otherwise empty.
  [[nodiscard]] const JointMove& faulty_step() const { return faulty_step_; }

  // Takes back the latest choice of a person, or of that role, and all that followed. False if there is none.
  bool undo(std::optional<Role> role = {});
  [[nodiscard]] bool can_undo(std::optional<Role> role = {}) const;
  // Any step up to the length, or else it throws InputError. What was submitted is dropped.
  void go_to(std::size_t step);

  // The whole match as a MOVES file, with the moves that people have submitted for the step after it.
  // `players` names one for each role, in place of those at the table.
  [[nodiscard]] std::string save(std::vector<std::string> players = {}) const;

 private:
  void seat_agents();
  SeatedAgent& seat(const AgentSpec& spec, Role role);
  void read_chosen(const gdl::Source& moves);
  [[nodiscard]] std::vector<Role> to_move(bool people) const;
  [[nodiscard]] std::optional<std::size_t> step_to_undo(std::optional<Role> role) const;
  void check_acts(Role role) const;
  void drop_later_steps();

  TablePlan plan_;
  std::unique_ptr<StateMachine> machine_;
  Match match_;
  std::vector<std::vector<Thought>> thoughts_;  // for each step
  std::size_t step_ = 0;
  std::map<Role, Thought> chosen_;
  JointMove faulty_step_;
  std::map<Role, SeatedAgent*> agents_;
  std::map<Role, SeatedAgent*> advisers_;
};

}  // namespace ludex::table
