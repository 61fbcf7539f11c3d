#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::env {

// The facts that the role is proved always to know: any two histories in which it brought, did and saw the
// same agree on them.
//
// The proof is by induction over two copies of a step, as in non-interference by self-composition. It starts
// from all the fluents and drops those that a counterexample separates, until the rest support each other.
std::vector<Term> facts_known_to(Role role, const circuit::GroundGame& game, const GameTraits& traits,
                                 const Deadline& deadline);

}  // namespace ludex::env
