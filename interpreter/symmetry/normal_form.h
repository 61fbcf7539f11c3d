#pragma once

#include <string>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::symmetry {

// A game's circuit, without the order and the grouping that its rules happened to be written and joined in.
struct NormalForm {
  // A function of the total weight of the terms that hold.
  struct Total {
    std::string function;  // the same text is the same function
    std::size_t first_term = 0;
    std::vector<std::uint64_t> weights;
  };

  // Its outputs are those that were asked for, and then the terms of the totals. After the game's own input
  // slots comes one for each total.
  circuit::Netlist netlist;
  std::vector<Total> totals;
};

// Moves that are never legal are taken not to be made.
NormalForm normal_form_of(const circuit::GroundGame& game, const circuit::Signals& outputs, WorkMeter& meter);

}  // namespace ludex::symmetry
