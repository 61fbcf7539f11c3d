#pragma once

#include <vector>

#include "match/history.h"

namespace ludex::scene {

// All that a role has to go on in a game with hidden information, beside the rules.
struct Experience {
  Role role = 0;
  std::vector<Term> setup;  // only what this role brought
  std::vector<Observation> steps;
};

// Of the first `steps` steps.
Experience experience_of(const MatchHistory& history, Role role, std::size_t steps);

}  // namespace ludex::scene
