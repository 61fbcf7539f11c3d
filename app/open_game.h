#pragma once

#include <memory>
#include <string>

#include "app/command.h"
#include "gdl/load.h"
#include "match/rulesets.h"

namespace ludex::app {

// Found from the program's own place, in a build folder or under any prefix.
Rulesets bundled_rulesets();

// `game` is a path, or the name of a bundled ruleset. Throws InputError if it is neither.
gdl::Source read_rules(const std::string& game);

// Where the running program lies.
std::filesystem::path program_folder();
// For a library that holds the commands, and lies elsewhere than the program that loads it.
void set_program_folder(std::filesystem::path folder);

// With the standard library, the parameters given, and leave to include files.
gdl::LoadOptions load_options(const CommonOptions& options);

// Reads and checks the rules. The parameters and the initial state are those of the options, or else those
// that the saved match records.
gdl::Checked load_program(const CommonOptions& options, const gdl::Source& moves);

// Whether the saved match was played under other rules. If so, it says so.
bool note_other_rules(const gdl::Source& moves, const Game& game, Console& console);

CompileOptions compile_options(const CommonOptions& options);

struct OpenGame {
  std::shared_ptr<const gdl::Program> program;
  std::shared_ptr<const Game> game;
  Setups setups;
  bool other_rules = false;  // than those of the saved match
};

// Reads, checks and compiles the game, and says so if it falls back to the relational engine.
OpenGame open_game(const CommonOptions& options, Console& console, const gdl::Source& moves = {"", ""});

// The first few, and how many more there are.
void print_notices(const Notices& notices, Console& console);

// The one given, or else a fresh one.
std::uint64_t seed_for(const CommonOptions& options);

// Such as "circuit engine (avx2)".
std::string describe_engine(const Game& game);

}  // namespace ludex::app
