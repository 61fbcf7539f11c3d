#pragma once

#include <string>
#include <vector>

#include "ui/scene/advised/advice.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// For each role: the advised colour, or the one in its name, or else one that nothing else in the game has.
std::vector<std::string> role_colours(const DisplayAdvice& advice);

enum class Placement : bool { on_a_cell, in_a_zone };

// A piece without an id, from what the advice says of the look and what its name suggests.
Piece piece_for(Term look, Placement placement, const std::vector<std::string>& colours_of_roles,
                DisplayAdvice& advice);

// Pieces in a zone stand in the order of this, and then of their looks.
int rank_in_zone(Term look, const DisplayAdvice& advice);

}  // namespace ludex::scene
