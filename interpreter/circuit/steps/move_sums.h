#pragma once

#include <array>
#include <map>
#include <vector>

#include "interpreter/circuit/steps/move_table.h"
#include "interpreter/circuit/traversal.h"

namespace ludex::circuit {

// A change to the fanins of a conjunction.
struct Edit {
  Signals removed;
  Signals added;
};
using Edits = std::map<Node, Edit>;

// The gates that ask whether one of several moves is made, each perhaps with a condition on the state. Asked
// of the rows and columns of a table, most such questions take a gate or two.
class MoveSums {
 public:
  struct Term {
    std::size_t move = 0;  // its index in the table's entries
    Signal condition;
  };
  struct Sum {
    Node node = 0;
    Signals fanins;  // that the terms came from
    std::vector<Term> terms;
  };
  // A signal for each row of a table, and one for each column.
  using Lines = std::array<Signals, 2>;

  // It serves any table with these entries, however they are laid out. The inputs from `fluents` up to
  // `input_slots` are moves.
  MoveSums(Circuit& circuit, const Cone& cone, const std::vector<MoveTable::Entry>& entries, Slot fluents,
           Slot input_slots);

  // Roughly what the questions cost with this layout.
  [[nodiscard]] std::size_t gates(const MoveTable& table) const;
  // What is added depends only on the state and the lines.
  void rewrite(const MoveTable& table, const Lines& lines, Circuit& circuit, Edits& edits) const;

 private:
  std::vector<Sum> sums_;
  std::size_t asked_singly_ = 0;
};

}  // namespace ludex::circuit
