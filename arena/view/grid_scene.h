#pragma once

#include <span>

#include "arena/view/advice.h"
#include "arena/view/grids.h"
#include "arena/view/scene.h"

namespace ludex::view {

// All of a scene but its tables of facts, for a game without display advice. `drawn` gets the known facts
// that found a square.
Scene build_grid_scene(Grids found, const Advice& no_advice, std::span<const Term> known_facts,
                       std::span<const Move> legal_moves, std::vector<Term>& drawn);

}  // namespace ludex::view
