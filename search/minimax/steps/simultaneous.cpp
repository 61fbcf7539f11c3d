#include "search/minimax/steps/simultaneous.h"

#include <cmath>
#include <numeric>
#include <optional>

#include "search/minimax/steps/matrix_game.h"

namespace ludex::minimax {
namespace {

Value rounded(double value) { return static_cast<Value>(std::lround(value)); }

std::size_t likeliest(const std::vector<double>& odds) {
  return static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin());
}

// The game restricted to some options of each side. An option is a row for us, and a column for them.
class RestrictedGame {
 public:
  explicit RestrictedGame(const SimultaneousStep& step)
      : step_(step), cells_(step.rows * step.columns), bounded_(cells_.size()) {
    ours_.odds.resize(step.rows);
    theirs_.odds.resize(step.columns);
  }

  void allow(Side side, std::size_t option) { of(side).allowed.push_back(option); }

  void solve() {
    std::vector<double> payoffs;
    for (const std::size_t row : ours_.allowed) {
      for (const std::size_t column : theirs_.allowed) {
        const std::size_t cell = cell_of(Side::ours, row, column);
        make_exact(cell);
        payoffs.push_back(cells_[cell].lower);
      }
    }
    const MatrixSolution solution = solve_matrix_game(payoffs, theirs_.allowed.size(), step_.deadline);
    value_ = solution.value;
    for (std::size_t row = 0; row < solution.rows.size(); ++row)
      ours_.odds[ours_.allowed[row]] = solution.rows[row];
    for (std::size_t column = 0; column < solution.columns.size(); ++column)
      theirs_.odds[theirs_.allowed[column]] = solution.columns[column];
  }

  // Of the options not yet allowed, the best against the other side's strategy, if it gains anything.
  std::optional<std::size_t> best_response(Side side) {
    constexpr double least_gain = 0.25;
    double to_beat = (side == Side::ours ? value_ : top - value_) + least_gain;
    std::optional<std::size_t> best;
    for (std::size_t option = 0; option < of(side).odds.size(); ++option) {
      if (std::ranges::count(of(side).allowed, option) > 0) continue;
      const double worth = at_most(side, option, to_beat);
      if (worth <= to_beat) continue;
      to_beat = worth;
      best = option;
    }
    return best;
  }

  StepEquilibrium equilibrium() {
    StepEquilibrium result{Bounds::estimated(rounded(value_)), ours_.odds, {}};
    // What one side's strategy is proved to hold the other to does not depend on how it was found.
    Bounds proofs;
    proofs.floor = top;
    proofs.ceiling = 0;
    for (std::size_t row = 0; row < step_.rows; ++row) {
      const Bounds& against = result.rows.emplace_back(against_strategy(Side::ours, row));
      proofs.ceiling = std::max(proofs.ceiling, against.ceiling);
      proofs.ceiling_height = std::max(proofs.ceiling_height, against.ceiling_height);
    }
    for (std::size_t column = 0; column < step_.columns; ++column) {
      const Bounds against = against_strategy(Side::theirs, column);
      proofs.floor = std::min(proofs.floor, against.floor);
      proofs.floor_height = std::max(proofs.floor_height, against.floor_height);
    }
    constexpr Value rounding = 4;
    if (proofs.ceiling - proofs.floor <= rounding) proofs.floor = proofs.ceiling = result.value.lower;
    result.value.add_proofs(proofs);
    if (result.value.floor == top) take_quickest_win(result);
    result.likeliest_cell = cell_of(Side::ours, likeliest(result.odds), likeliest(theirs_.odds));
    return result;
  }

 private:
  struct Strategy {
    std::vector<std::size_t> allowed;
    std::vector<double> odds;  // of every option
  };

  Strategy& of(Side side) { return side == Side::ours ? ours_ : theirs_; }
  [[nodiscard]] std::size_t cell_of(Side side, std::size_t option, std::size_t reply) const {
    return side == Side::ours ? option * step_.columns + reply : reply * step_.columns + option;
  }

  void make_exact(std::size_t cell) {
    if (!cells_[cell].is_exact()) cells_[cell] = step_.exact_value(cell).within(cells_[cell]);
  }

  void add_cheap_bounds(std::size_t cell) {
    if (!cells_[cell].is_exact() && !bounded_[cell]) cells_[cell] = step_.cheap_bounds(cell);
    bounded_[cell] = true;
  }

  // What an option is worth to its side, or some bound on that which is not above `to_beat`.
  double at_most(Side side, std::size_t option, double to_beat) {
    const Strategy& rival = of(other(side));
    const auto hope = [&](std::size_t reply) {
      return rival.odds[reply] * cells_[cell_of(side, option, reply)].seen_by(side).upper;
    };
    double total = 0;
    for (const std::size_t reply : rival.allowed) total += hope(reply);
    for (const auto refine : {&RestrictedGame::add_cheap_bounds, &RestrictedGame::make_exact}) {
      for (const std::size_t reply : rival.allowed) {
        if (total <= to_beat) return total;
        if (rival.odds[reply] == 0) continue;
        total -= hope(reply);
        (this->*refine)(cell_of(side, option, reply));
        total += hope(reply);
      }
    }
    return total;
  }

  // Our value if one side takes this option and the other keeps to its strategy.
  Bounds against_strategy(Side side, std::size_t option) {
    const Strategy& rival = of(other(side));
    Bounds mean;
    for (const auto bound : {&Bounds::lower, &Bounds::upper, &Bounds::floor, &Bounds::ceiling}) {
      double sum = 0;
      for (const std::size_t reply : rival.allowed)
        sum += rival.odds[reply] * (cells_[cell_of(side, option, reply)].*bound);
      mean.*bound = rounded(sum);
    }
    for (const std::size_t reply : rival.allowed) {
      if (rival.odds[reply] == 0) continue;
      const Bounds& cell = cells_[cell_of(side, option, reply)];
      mean.floor_height = std::max(mean.floor_height, cell.floor_height);
      mean.ceiling_height = std::max(mean.ceiling_height, cell.ceiling_height);
    }
    return mean;
  }

  void take_quickest_win(StepEquilibrium& result) const {
    for (std::size_t row = 0; row < step_.rows; ++row) {
      const auto replies = std::span(cells_).subspan(row * step_.columns, step_.columns);
      const Height height = std::ranges::max(replies, {}, &Bounds::floor_height).floor_height;
      if (std::ranges::min(replies, {}, &Bounds::floor).floor < top || height > result.value.floor_height)
        continue;
      result.value.floor_height = height;
      std::ranges::fill(result.odds, 0);
      result.odds[row] = 1;
    }
  }

  const SimultaneousStep& step_;
  std::vector<Bounds> cells_;
  std::vector<bool> bounded_;
  Strategy ours_;
  Strategy theirs_;
  double value_ = 0;
};

}  // namespace

StepEquilibrium solve_full_matrix(const SimultaneousStep& step) {
  RestrictedGame game(step);
  for (std::size_t row = 0; row < step.rows; ++row) game.allow(Side::ours, row);
  for (std::size_t column = 0; column < step.columns; ++column) game.allow(Side::theirs, column);
  game.solve();
  return game.equilibrium();
}

StepEquilibrium solve_by_double_oracle(const SimultaneousStep& step, std::size_t first_cell) {
  RestrictedGame game(step);
  std::optional<std::size_t> row = first_cell / step.columns;
  std::optional<std::size_t> column = first_cell % step.columns;
  while (row || column) {
    if (row) game.allow(Side::ours, *row);
    if (column) game.allow(Side::theirs, *column);
    game.solve();
    row = game.best_response(Side::ours);
    column = game.best_response(Side::theirs);
  }
  return game.equilibrium();
}

}  // namespace ludex::minimax
