#pragma once

#include "tournament/match_result.h"

// What a MOVES file leaves out: who made each move, and what it cost.
namespace ludex::tournament {

enum class MoveOrigin : std::uint8_t { chosen, forced, opening, chance };
// As they are stored.
inline constexpr std::array<std::string_view, 4> origin_names = {"chosen", "forced", "opening", "chance"};

struct MoveNote {
  MoveOrigin origin = MoveOrigin::chosen;
  std::size_t seat = 0;  // unless chance moved
  // How many moves were legal. It is 0 for chance, and for an agent that the referee asks itself.
  std::uint64_t choices = 0;
  // Of a move that was chosen, if `choices` is known.
  double seconds = 0;
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::optional<double> value = {};
};

// A line of MatchResult::log, which has one for each move of the MOVES file.
std::string format_note(const MoveNote& note);

struct LoggedMove {
  std::size_t step = 0;
  std::string move;
  std::optional<MoveNote> note;  // databases before format 3 have none
};

// Throws InputError if the moves or the log are damaged. `name` is for that message.
std::vector<LoggedMove> logged_moves(const MatchResult& match, const std::string& name);

}  // namespace ludex::tournament
