#pragma once

#include "search/agent_spec.h"

// The strengths that people can choose to play against.
namespace ludex::automatic {

struct PlayingLevel {
  std::string_view name;
  std::uint64_t iterations;  // for a move, so that it is the same on any machine
  bool uses_a_network;
};

inline constexpr std::array<PlayingLevel, 4> levels_below_full = {{
    {"beginner", 16, false},
    {"easy", 250, false},
    {"medium", 4000, false},
    {"hard", 20'000, true},
}};

// The default, which is `full`, comes first.
std::vector<std::string> level_names();

// Calls `create` with the options of their level, and holds that agent to it.
std::unique_ptr<Agent> create_at_level(const Seat& seat, OptionValues options,
                                       const decltype(AgentKind::create)& create);

}  // namespace ludex::automatic
