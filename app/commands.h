#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "arena/bench.h"
#include "arena/referee.h"
#include "interpreter/compile.h"

// The subcommands, with their arguments already parsed. Each reports failure by an exception.
namespace ludex::app {

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

struct CommonOptions {
  std::string game;
  bool json = false;
  Engine engine = Engine::automatic;
  std::string instruction_set;  // empty for the fastest
  std::optional<std::string> state_file;
  std::optional<std::uint64_t> seed;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> setups;  // by role
};

struct MatchOptions {
  std::vector<std::string> agents;
  std::uint64_t games = 1;
  TimeControl control;
  std::size_t threads = 1;
  std::optional<std::string> record_folder;
};

void run_replay(const CommonOptions& common, const std::vector<std::string>& moves_files, bool with_advice,
                Console& console);
// Returns false if something prevents the export.
bool run_export(const CommonOptions& common, const std::optional<std::string>& output_file, Console& console);
void run_perft(const CommonOptions& common, std::size_t depth, Console& console);
void run_bench(const CommonOptions& common, BenchPlan plan, Console& console);
void run_match(const CommonOptions& common, const MatchOptions& options, Console& console);

}  // namespace ludex::app
