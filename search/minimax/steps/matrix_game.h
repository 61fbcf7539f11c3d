#pragma once

#include <span>
#include <vector>

#include "base/deadline.h"

namespace ludex::minimax {

struct MatrixSolution {
  double value = 0;
  // How often to play each.
  std::vector<double> rows;
  std::vector<double> columns;
};

// An equilibrium of the zero-sum game in which the row's player receives the payoffs, which are listed row by
// row. Throws Cancelled.
MatrixSolution solve_matrix_game(std::span<const double> payoffs, std::size_t columns,
                                 const Deadline& deadline = {});

}  // namespace ludex::minimax
