#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/source.h"
#include "interpreter/compile.h"
#include "match/referee.h"
#include "search/agent_spec.h"
#include "tournament/plan.h"

// A tournament file as it was read, with its grids spelled out. Paths are as written.
namespace ludex::tournament {

// An agent's name, or a grid's.
struct Mention {
  std::string name;
  gdl::Span span;
};

struct GameEntry {
  gdl::Span span;
  std::string name;
  std::string rules;
  std::map<std::string, std::string> parameters = {};
  std::map<std::string, std::vector<std::string>> setups = {};  // the lists that each role draws from
  std::vector<std::string> pool = {};                           // for the other roles
  std::optional<std::string> state_file = {};
  std::vector<Mention> agents = {};  // all of them if empty
  Engine engine = Engine::automatic;
  std::optional<std::uint64_t> opening = {};  // chosen to suit the game if absent
  std::uint64_t matches = 100;
  TimeControl control = {};
};

struct AgentEntry {
  gdl::Span span;
  std::string name;
  std::string family;
  Properties grid;
  AgentSpec spec;
  std::optional<TimeControl> budget = {};  // in place of the game's
  std::size_t threads = 1;
};

enum class Scheme : std::uint8_t { round_robin, gauntlet, ladder };

struct Spec {
  gdl::Source source;
  std::filesystem::path folder = {};  // where its paths start
  std::string setting = {};           // empty if it has none
  std::string title = {};
  std::uint64_t seed = 0;
  std::vector<GameEntry> games = {};
  std::vector<AgentEntry> agents = {};
  Scheme scheme = Scheme::round_robin;
  std::vector<Mention> challengers = {};
  std::optional<Seconds> timeout = {};
  std::optional<statistics::Hypotheses> sprt = {};
  gdl::Span sprt_span = {};
};

// From the command line. They replace the file's values, apart from an agent's own budget.
struct Overrides {
  std::optional<std::string> setting;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> matches;
  std::optional<std::uint64_t> threads;
  TimeControl control;
};

// Throws SourceError with every mistake that shows without the rules, and UsageError for an unknown setting.
Spec read_spec(gdl::Source source, const Overrides& overrides = {});

// Beside the file, and named after it and its setting.
std::filesystem::path default_database(const Spec& spec);

}  // namespace ludex::tournament
