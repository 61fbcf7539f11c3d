#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/diagnostics.h"
#include "interpreter/state.h"
#include "match/setups.h"

namespace ludex::check {

// A match, or the start of one.
struct PlayedLine {
  Setup setup;
  std::vector<JointMove> steps;
};

// Something that trial play showed of the rules.
struct Finding {
  std::string_view kind;  // a fixed name for scripts, such as "no_goal"
  gdl::Diagnostic diagnostic;
  std::optional<Role> role;
  std::vector<PlayedLine> evidence;  // the matches that reproduce it
  std::optional<int> percent = {};   // of a cost
};

}  // namespace ludex::check
