#pragma once

#include <string>
#include <vector>

#include "arena/setups.h"
#include "gdl/source.h"
#include "interpreter/game.h"

namespace ludex::why {

// A match, as far as the rules let it go.
struct History {
  std::vector<State> states;
  // steps[n] is made in states[n]. If the last one breaks a rule, no state follows it.
  std::vector<JointMove> steps;
  std::string fault;  // what broke the match off, if anything did
};

// A fault of the rules is no error here, since it is what an author wants explained. A bad line of the file
// throws SourceError.
History read_history(const Game& game, const gdl::Source& moves, const Setups& setups);

}  // namespace ludex::why
