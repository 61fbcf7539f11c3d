#pragma once

#include <memory>
#include <string>

#include "app/command.h"
#include "match/rulesets.h"

namespace ludex::app {

// Found from the program's own place, in a build folder or under any prefix.
Rulesets bundled_rulesets();

// `game` is a path, or the name of a bundled ruleset. Throws InputError if it is neither.
gdl::Source read_rules(const std::string& game);

// Where the running program lies.
std::filesystem::path program_folder();

// With the standard library, the parameters given, and leave to include files.
gdl::LoadOptions load_options(const CommonOptions& options);

struct OpenGame {
  std::shared_ptr<const gdl::Program> program;
  std::shared_ptr<const Game> game;
  Setups setups;
};

// Reads, checks and compiles the game, and says so if it falls back to the relational engine.
OpenGame open_game(const CommonOptions& options, Console& console);

// The one given, or else a fresh one.
std::uint64_t seed_for(const CommonOptions& options);

// Such as "circuit engine (avx2)".
std::string describe_engine(const Game& game);

}  // namespace ludex::app
