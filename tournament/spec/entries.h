#pragma once

#include "tournament/spec/spec.h"
#include "tournament/spec/table_reader.h"

// The items of a tournament file's `games` and `agents`. An item with lists of values stands for a grid.
namespace ludex::tournament {

inline constexpr std::uint64_t most_matches = 1'000'000'000;
inline constexpr std::uint64_t most_threads = 1024;

// The keys that the whole file and a single game both take.
void read_conditions(TableReader& table, GameEntry& game);
// Gives `control` those parts that `given` has. A budget is replaced whole.
void override_control(TimeControl& control, const TimeControl& given);
std::vector<Mention> read_mentions(TableReader& table, const std::string& key);

std::vector<GameEntry> read_games(const TomlValue& list, const GameEntry& defaults,
                                  gdl::Diagnostics& diagnostics);
std::vector<AgentEntry> read_agents(const TomlValue& list, std::size_t threads,
                                    gdl::Diagnostics& diagnostics);

}  // namespace ludex::tournament
