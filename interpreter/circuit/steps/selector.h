#pragma once

#include <functional>
#include <vector>

#include "interpreter/circuit/number.h"

namespace ludex::circuit {

// The options of a draw, laid out so that it picks a row by its total and then a column within that row.
struct WeightTable {
  struct Cell {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    // A row may stand for up to 64 alternatives, of which a lane has only one. These have the cell.
    std::uint64_t alternatives = 1;
    Number weight;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Cell> cells;  // in the order of rows
};

// Consecutive options fill rows of the length that takes the fewest gates.
WeightTable in_blocks(const std::vector<Number>& weights);

// Roughly how many gates the layout costs. It reads only the largest value of each weight.
std::size_t selector_gates(const WeightTable& table);

struct Selection {
  // One row and one column hold, unless every weight is 0.
  Signals rows;
  Signals columns;
  Signal stuck;
};

// Draws one cell in each lane, in proportion to its weight. A cell's probability is off by less than a
// thousandth of itself. `random_bit` gives a fresh fair coin each time.
Selection select(Circuit& circuit, const WeightTable& table, const std::function<Signal()>& random_bit);

}  // namespace ludex::circuit
