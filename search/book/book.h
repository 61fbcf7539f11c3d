#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "interpreter/game.h"

namespace ludex::book {

// In KIF, for each role; empty for one that had no choice.
using MoveTexts = std::vector<std::string>;

// One joint move that games have made in a position.
struct BookStep {
  std::uint64_t next = 0;  // the key of the state that it leads to
  std::uint64_t games = 0;
  std::uint64_t weight = 1;  // the odds of chance's move
};

// The odds of chance's part in these legal moves.
std::uint64_t weight_of(const JointMove& moves, const StateInfo& position);

// One move that a role has tried in a position.
struct Option {
  std::string move;
  std::uint64_t games = 0;
  double value = 0;     // for that role
  double variance = 0;  // of that value, at most
  double odds = 0;      // how often to play it
};

struct Entry {
  // What the games showed, and the file holds.
  std::uint64_t games = 0;
  bool terminal = false;
  std::vector<std::uint64_t> goal_sums;  // for each role
  std::map<MoveTexts, BookStep> steps;

  // What back-up makes of that.
  std::vector<double> values;                // for each role
  double support = 0;                        // how many games the values rest on
  std::vector<std::vector<Option>> options;  // for each role
  std::size_t games_since_back_up = 0;

  // Until then only the agent chooses here, and the position is worth the mean of its games.
  [[nodiscard]] bool is_established() const { return games >= 8; }
  // One game says no more than the agent would.
  [[nodiscard]] bool advises(Role role) const { return games >= 2 && !options[role].empty(); }
  // Whether the option's lead outweighs the fact that a search preferred another move.
  [[nodiscard]] bool overrules(Role role, const Option& advised, const std::string& searched) const;
};

// The openings of some games of self-play, as a graph of positions.
struct Book {
  static Book empty_for(const GameTraits& game);

  [[nodiscard]] const Entry* find(std::uint64_t key) const;
  // Adds a finished game's first `depth` steps, and backs its result up along them.
  void add_game(StateMachine& machine, const std::vector<JointMove>& moves, const std::vector<int>& goals,
                std::size_t depth);
  // Backs up every position. Each step must lead to one that the book has.
  void back_up();
  // The positions in which it has a move for some role.
  [[nodiscard]] std::size_t advised_positions() const;

  std::uint64_t fingerprint = 0;
  std::size_t roles = 0;
  std::optional<Role> chance;
  std::string settings = {};  // the parameters, as in "size=5"
  std::uint64_t games = 0;
  std::map<std::string, std::uint64_t> games_by_build = {};
  std::map<std::uint64_t, Entry> entries = {};  // by State::key
};

}  // namespace ludex::book
