#pragma once

#include <vector>

#include "match/history.h"

namespace ludex::scene {

// A role's action-observation history: all that it has to go on in a hidden game, beside the rules.
struct ObservationHistory {
  Role role = 0;
  std::vector<Term> setup;  // only what this role brought
  std::vector<Observation> steps;
};

// Of the first `steps` steps.
ObservationHistory observations_of(const MatchHistory& history, Role role, std::size_t steps);

}  // namespace ludex::scene
