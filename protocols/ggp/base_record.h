#pragma once

#include <string>
#include <vector>

#include "match/referee.h"
#include "protocols/ggp/wording.h"

namespace ludex::ggp {

// What ggp-base's record says of a match beside its play.
struct MatchHeading {
  std::string id;
  std::vector<std::string> players;  // for each role
  Seconds start_clock{};
  Seconds play_clock{};
  bool scrambled = false;
};

// The match in the JSON form of ggp-base, which its viewers and the Tiltyard archive use. One without goals
// counts as aborted.
std::string base_record(StateMachine& machine, const Wording& wording, const MatchHeading& heading,
                        const MatchRecord& record);

// Clocks in the protocol are whole seconds, so this rounds up.
std::int64_t whole_seconds(Seconds time);

}  // namespace ludex::ggp
