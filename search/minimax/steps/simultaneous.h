#pragma once

#include <functional>
#include <vector>

#include "base/deadline.h"
#include "search/minimax/bounds.h"

namespace ludex::minimax {

// A step in which both sides choose at once. We pick the row, and cells are numbered row by row.
struct SimultaneousStep {
  std::size_t rows = 1;
  std::size_t columns = 1;
  std::function<Bounds(std::size_t cell)> cheap_bounds;
  std::function<Bounds(std::size_t cell)> exact_value;
  Deadline deadline;
};

struct StepEquilibrium {
  Bounds value;
  std::vector<double> odds;  // of our rows
  std::vector<Bounds> rows;  // what each row gets against their strategy
  std::size_t likeliest_cell = 0;
};

// Values every cell.
StepEquilibrium solve_full_matrix(const SimultaneousStep& step);

// Solves a game of a few rows and columns, starting from one cell, and adds each side's best response until
// neither gains by one. Cheap bounds rule most responses out before their cells are valued. This is the
// double-oracle algorithm of Bošanský, Lisý, Čermák, Vítek and Pěchouček (2013).
StepEquilibrium solve_by_double_oracle(const SimultaneousStep& step, std::size_t first_cell);

}  // namespace ludex::minimax
