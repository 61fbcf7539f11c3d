#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "gdl/kif/parser.h"
#include "match/referee.h"

// A MOVES file is one match: a line for each step, with the moves of the roles that act, in parentheses.
namespace ludex {

// Throws InputError if the file records one that is not valid.
std::optional<Setup> recorded_setup(const gdl::Source& source, const Game& game, const Setups& setups);

// Reads a MOVES file a step at a time, since what a line means depends on who acts. It throws SourceError.
class MovesReader {
 public:
  // The game and the source must outlive it. Throws InputError if the file records other parameters than the
  // game's, or another initial state.
  MovesReader(const Game& game, const gdl::Source& source, const Setups& setups);

  // The one that the file records, or else the first of `setups`.
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] std::size_t steps() const { return lines_.size(); }
  [[nodiscard]] JointMove step(std::size_t number, const StateInfo& position) const;
  // Reports the fault at the line of the step that led to it.
  [[noreturn]] void blame(std::size_t number, const RuleFault& fault) const;

 private:
  const Game& game_;
  const gdl::Source& source_;
  std::vector<gdl::Expression> lines_;
  Setup setup_;
};

// One state of a match, and what was done in it.
struct ReplayStep {
  std::size_t number;
  const State& state;
  const StateInfo& position;
  const JointMove* moves;      // null in the last state
  const Successor* successor;  // with percepts; null in the last state
};

// Visits every state of the match as it is reached. Throws SourceError at a line that cannot be played.
void replay(StateMachine& machine, const gdl::Source& moves,
            const std::function<void(const ReplayStep&)>& visit, const Setups& setups = {});

// The line for one step.
std::string format_step(const JointMove& moves, const TermStore& terms);

// One line, whatever the text holds.
std::string format_comment(std::string text);

// A whole MOVES file. `players` has a name for each role, or is empty. `comments` are lines for before the
// steps.
std::string format_match(const MatchRecord& record, const Game& game,
                         const std::vector<std::string>& players = {}, const std::string& comments = "");

// For each role, the player that format_match noted, or "" if there is none.
std::vector<std::string> recorded_players(const gdl::Source& source, const Game& game);

// What may be saved with a match.
struct RecordExtras {
  std::vector<std::string> remarks = {};          // each becomes a comment
  std::map<std::string, std::string> files = {};  // to lie beside it under the same name, by extension
};

// Saves matches as MOVES files, and never overwrites one.
class RecordFolder {
 public:
  // Makes the folder if need be. Like save, it throws InputError on failure.
  explicit RecordFolder(std::filesystem::path path);

  // `players` has a name for each role.
  std::filesystem::path save(const Game& game, const std::vector<std::string>& players,
                             const MatchRecord& record, const RecordExtras& extras = {});

 private:
  std::filesystem::path path_;
  std::uint64_t last_number_ = 0;
};

}  // namespace ludex
