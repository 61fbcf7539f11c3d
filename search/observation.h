#pragma once

#include <algorithm>
#include <vector>

#include "interpreter/game.h"

namespace ludex {

// What a role learns from one step.
struct Observation {
  Move own_move = no_move;
  std::vector<Term> percepts = {};  // in a game with hidden information
  JointMove all_moves = {};         // in any other game
  // The role knows that this step ended the match. Otherwise a belief supposes that the match goes on.
  bool ended = false;

  friend bool operator==(const Observation&, const Observation&) = default;
};

// What the rules let a role learn from a step, given every role's move and percepts.
inline Observation observation_of(const GameTraits& game, Role role, const JointMove& moves,
                                  const std::vector<std::vector<Term>>& percepts) {
  if (game.hidden_information) return {moves[role], percepts[role]};
  return {moves[role], {}, moves};
}

// Percepts from outside may come in any order, and twice.
inline void sort_percepts(Observation& observation, const TermStore& terms) {
  std::vector<Term>& percepts = observation.percepts;
  terms.sort(percepts);
  percepts.erase(std::unique(percepts.begin(), percepts.end()), percepts.end());
}

}  // namespace ludex
