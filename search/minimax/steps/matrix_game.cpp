#include "search/minimax/steps/matrix_game.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace ludex::minimax {
namespace {

constexpr double negligible = 1e-11;

// The simplex method, for the largest sum of y such that A y <= 1 and y >= 0, where A is positive. Scaled to
// add up to 1, y is the column player's strategy, and the dual solution is the row player's.
class Simplex {
 public:
  Simplex(std::span<const double> payoffs, std::size_t columns, double lowest, double spread)
      : rows_(payoffs.size() / columns),
        columns_(columns),
        cells_((rows_ + 1) * (columns + 1), 1),
        row_labels_(rows_),
        column_labels_(columns) {
    for (std::size_t index = 0; index < payoffs.size(); ++index)
      at(index / columns, index % columns) = 1 + (payoffs[index] - lowest) / spread;
    for (std::size_t column = 0; column < columns; ++column) at(rows_, column) = -1;
    at(rows_, columns) = 0;
    std::iota(column_labels_.begin(), column_labels_.end(), 0);
    std::iota(row_labels_.begin(), row_labels_.end(), columns);
  }

  MatrixSolution solve(const Deadline& deadline) {
    // The steepest column is quick but can cycle. Bland's rule cannot, unless rounding misleads it.
    const std::size_t patience = 10 * (rows_ + columns_);
    for (std::size_t pivots = 0; pivots < 100 * patience; ++pivots) {
      deadline.check();
      const std::optional<std::size_t> column = entering(pivots > patience);
      const std::optional<std::size_t> row = column ? leaving(*column) : std::nullopt;
      if (!row) break;
      pivot(*row, *column);
    }
    MatrixSolution solution{1 / at(rows_, columns_), std::vector<double>(rows_),
                            std::vector<double>(columns_)};
    for (std::size_t row = 0; row < rows_; ++row) {
      if (row_labels_[row] < columns_) solution.columns[row_labels_[row]] = at(row, columns_);
    }
    for (std::size_t column = 0; column < columns_; ++column) {
      if (column_labels_[column] >= columns_)
        solution.rows[column_labels_[column] - columns_] = at(rows_, column);
    }
    normalise(solution.rows);
    normalise(solution.columns);
    return solution;
  }

 private:
  double& at(std::size_t row, std::size_t column) { return cells_[row * (columns_ + 1) + column]; }

  static void normalise(std::vector<double>& odds) {
    for (double& share : odds) share = share > negligible ? share : 0;
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (double& share : odds) share /= total;
  }

  std::optional<std::size_t> entering(bool by_blands_rule) {
    std::optional<std::size_t> best;
    for (std::size_t column = 0; column < columns_; ++column) {
      if (at(rows_, column) > -negligible) continue;
      if (!best || (by_blands_rule ? column_labels_[column] < column_labels_[*best]
                                   : at(rows_, column) < at(rows_, *best))) {
        best = column;
      }
    }
    return best;
  }

  std::optional<std::size_t> leaving(std::size_t column) {
    constexpr double smallest_pivot = 1e-9;
    std::optional<std::size_t> best;
    double least = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (at(row, column) < smallest_pivot) continue;
      const double ratio = std::max(at(row, columns_), 0.0) / at(row, column);
      if (best && (ratio > least || (ratio == least && row_labels_[row] > row_labels_[*best]))) continue;
      best = row;
      least = ratio;
    }
    return best;
  }

  void pivot(std::size_t pivot_row, std::size_t pivot_column) {
    const double divisor = std::exchange(at(pivot_row, pivot_column), 1);
    for (std::size_t column = 0; column <= columns_; ++column) at(pivot_row, column) /= divisor;
    for (std::size_t row = 0; row <= rows_; ++row) {
      if (row == pivot_row) continue;
      const double factor = std::exchange(at(row, pivot_column), 0);
      for (std::size_t column = 0; column <= columns_; ++column)
        at(row, column) -= factor * at(pivot_row, column);
    }
    std::swap(row_labels_[pivot_row], column_labels_[pivot_column]);
  }

  std::size_t rows_;
  std::size_t columns_;
  std::vector<double> cells_;  // the last row is the objective, and the last column the right-hand side
  // The variables: first the game's columns, then a slack for each of its rows.
  std::vector<std::size_t> row_labels_;
  std::vector<std::size_t> column_labels_;
};

}  // namespace

MatrixSolution solve_matrix_game(std::span<const double> payoffs, std::size_t columns,
                                 const Deadline& deadline) {
  const auto [lowest, highest] = std::ranges::minmax(payoffs);
  const double spread = highest > lowest ? highest - lowest : 1;
  MatrixSolution solution = Simplex(payoffs, columns, lowest, spread).solve(deadline);
  solution.value = std::clamp(lowest + (solution.value - 1) * spread, lowest, highest);
  return solution;
}

}  // namespace ludex::minimax
