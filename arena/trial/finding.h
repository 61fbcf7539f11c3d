#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arena/setups.h"
#include "gdl/diagnostics.h"
#include "interpreter/state.h"

namespace ludex::trial {

// A match, or the start of one.
struct Line {
  Setup setup;
  std::vector<JointMove> steps;
};

// Something that trial play showed of the rules.
struct Finding {
  std::string_view kind;  // a fixed name for scripts, such as "no_goal"
  gdl::Diagnostic diagnostic;
  std::optional<Role> role;
  std::vector<Line> evidence;  // the matches that reproduce it
};

}  // namespace ludex::trial
