#pragma once

#include "learn/train/design/game_sample.h"
#include "search/net/inputs/derived.h"
#include "search/net/inputs/orienter.h"

namespace ludex::train {

struct ChosenRelations {
  std::vector<std::string> names;
  std::shared_ptr<const net::TupleCircuit> circuit;  // if the game has one, and any were chosen
};

// The derived relations that are cheap to read, and that say something which no single fact of a turned state
// does.
ChosenRelations choose_relations(const Game& game, const GameSample& sample, const net::Orienter& orienter);

}  // namespace ludex::train
