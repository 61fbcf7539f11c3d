#pragma once

#include <memory>
#include <vector>

#include "authoring/check/finding.h"
#include "interpreter/game.h"
#include "interpreter/relational/database.h"

namespace ludex::check {

struct CircuitCosts {
  std::shared_ptr<const Game> circuit;  // null if it cannot be built
  std::vector<Finding> findings;
};

// Builds the game's circuit, and names the sentences that cost most if that fails, if the circuit is large,
// or if `always`.
CircuitCosts weigh_circuit(const relational::Database& database, bool always);

}  // namespace ludex::check
