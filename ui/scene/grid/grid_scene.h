#pragma once

#include <span>

#include "ui/scene/grid/edge_board.h"

namespace ludex::scene {

// The boards of a game without display advice, as random play shows them.
class GuessedBoards {
 public:
  GuessedBoards(const Game& game, const std::stop_token& stop);

  // All of a scene but its tables of facts. `drawn` gets the known facts that found a square.
  Scene scene(const DisplayAdvice& no_advice, std::span<const Term> known_facts, std::optional<Role> viewer,
              std::span<const Move> legal_moves, DrawnFacts& drawn) const;

 private:
  Grids grids_;
  std::optional<EdgeBoard> edges_;
};

}  // namespace ludex::scene
