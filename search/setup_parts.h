#pragma once

#include <algorithm>
#include <vector>

#include "interpreter/game.h"

namespace ludex {

// The facts of a state that are of the kind that roles bring.
inline std::vector<Term> setup_in(const Game& game, const State& state) {
  std::vector<Term> setup;
  std::ranges::set_intersection(state.facts(), game.traits().setup_facts, std::back_inserter(setup));
  return setup;
}

// What this role brought.
inline std::vector<Term> own_part(std::vector<Term> setup, const Game& game, Role role) {
  std::erase_if(setup,
                [&](Term fact) { return game.terms().arguments(fact).front() != game.traits().roles[role]; });
  return setup;
}

}  // namespace ludex
