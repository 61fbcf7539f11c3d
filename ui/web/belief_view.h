#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "ui/scene/painter.h"

namespace ludex::web {

// What a role is unsure of, told in the pieces of the scene where there are any.
struct BeliefView {
  struct Chance {
    scene::Piece piece;  // or just the name of a fact
    double probability = 0;
  };
  struct Place {
    std::string title;
    std::optional<Role> owner;
    bool holds_pieces = true;
    std::vector<Chance> chances;  // the likeliest first
  };

  Role role = 0;
  bool guessed = false;
  bool exact = true;
  bool found = false;  // a history that fits, in the time allowed
  std::vector<Place> places;
};

// Both take a few seconds at most.
BeliefView own_beliefs(const Game& game, const scene::ObservationHistory& observations,
                       scene::Painter& painter, const std::stop_token& stop);
// What `other` would believe, on average over the histories that the observations leave open.
BeliefView guess_beliefs(const Game& game, const scene::ObservationHistory& observations, Role other,
                         scene::Painter& painter, const std::stop_token& stop);

}  // namespace ludex::web
