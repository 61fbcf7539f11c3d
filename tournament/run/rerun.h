#pragma once

#include "tournament/store/store.h"
#include "tournament/tournament.h"

namespace ludex::tournament {

struct Rerun {
  MatchResult stored;
  MatchResult fresh;
  bool is_same = false;  // in its moves and its goals
  bool is_timed = false;
};

// Has the agents play a stored match again, from the same seeds and in this process. Throws InputError if the
// tournament no longer has that match's game and agents.
Rerun rerun(const Tournament& tournament, const Store& store, const RowId& id);

}  // namespace ludex::tournament
