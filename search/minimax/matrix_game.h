#pragma once

#include <span>
#include <vector>

#include "interpreter/deadline.h"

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

// The index on which `fraction`, from 0 up to 1, falls when the odds are laid end to end. They add up to 1.
std::size_t pick_by_odds(std::span<const double> odds, double fraction);

// From 0 up to 1.
inline double as_fraction(std::uint64_t random_bits) {
  return static_cast<double>(random_bits >> 11U) * 0x1p-53;
}

}  // namespace ludex::minimax
