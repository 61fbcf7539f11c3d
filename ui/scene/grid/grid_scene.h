#pragma once

#include <span>

#include "ui/scene/advised/advice.h"
#include "ui/scene/grid/grids.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// All of a scene but its tables of facts, for a game without display advice. `drawn` gets the known facts
// that found a square.
Scene build_grid_scene(Grids found, const DisplayAdvice& no_advice, std::span<const Term> known_facts,
                       std::span<const Move> legal_moves, std::vector<Term>& drawn);

}  // namespace ludex::scene
