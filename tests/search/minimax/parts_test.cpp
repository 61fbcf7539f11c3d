#include <gtest/gtest.h>

#include <numeric>

#include "base/random.h"
#include "search/minimax/steps/matrix_game.h"
#include "search/minimax/steps/simultaneous.h"
#include "search/minimax/transposition_table.h"

namespace ludex::minimax {
namespace {

// Few distinct payoffs make most of these games degenerate.
std::vector<double> random_payoffs(std::size_t cells, Random& random) {
  const std::size_t distinct = random.below(2) == 0 ? 3 : 101;
  std::vector<double> payoffs;
  while (payoffs.size() < cells) payoffs.push_back(static_cast<double>(random.below(distinct)));
  return payoffs;
}

TEST(MatrixGame, LeavesNeitherPlayerABetterResponse) {
  Random random(1);
  for (int game = 0; game < 2000; ++game) {
    const std::size_t largest = game % 100 == 0 ? 60 : 8;
    const std::size_t rows = 1 + random.below(largest);
    const std::size_t columns = 1 + random.below(largest);
    const std::vector<double> payoffs = random_payoffs(rows * columns, random);
    const MatrixSolution solution = solve_matrix_game(payoffs, columns);
    std::vector<double> of_rows(rows);
    std::vector<double> of_columns(columns);
    for (std::size_t cell = 0; cell < payoffs.size(); ++cell) {
      of_rows[cell / columns] += payoffs[cell] * solution.columns[cell % columns];
      of_columns[cell % columns] += payoffs[cell] * solution.rows[cell / columns];
    }
    ASSERT_NEAR(std::accumulate(solution.rows.begin(), solution.rows.end(), 0.0), 1, 1e-9);
    ASSERT_NEAR(std::ranges::max(of_rows), solution.value, 1e-7) << game;
    ASSERT_NEAR(std::ranges::min(of_columns), solution.value, 1e-7) << game;
  }
}

TEST(DoubleOracle, GivesTheValueOfTheFullMatrixFromFewerCells) {
  Random random(2);
  std::size_t cells = 0;
  std::size_t valued = 0;
  for (int game = 0; game < 500; ++game) {
    SimultaneousStep step{1 + random.below(12), 1 + random.below(12), {}, {}, {}};
    const std::vector<double> payoffs = random_payoffs(step.rows * step.columns, random);
    const auto value_of = [&](std::size_t cell) { return static_cast<Value>(payoffs[cell]) * per_goal; };
    step.cheap_bounds = [&](std::size_t cell) {
      const Value lower = std::max(value_of(cell) - per_goal, 0);
      const Value upper = std::min(value_of(cell) + per_goal, top);
      return Bounds{lower, upper, lower, upper};
    };
    step.exact_value = [&](std::size_t cell) { return Bounds::proved(value_of(cell)); };
    const Bounds full = solve_full_matrix(step).value;
    step.exact_value = [&](std::size_t cell) {
      ++valued;
      return Bounds::proved(value_of(cell));
    };
    const Bounds found = solve_by_double_oracle(step, random.below(payoffs.size())).value;
    ASSERT_NEAR(found.lower, full.lower, 1) << game;
    ASSERT_TRUE(found.is_proved()) << game;
    cells += payoffs.size();
  }
  EXPECT_LT(valued, cells * 2 / 3);
}

TEST(TranspositionTable, KeepsMostEntriesAsItGrowsAndStopsAtItsCap) {
  constexpr std::size_t cap = std::size_t{4} << 20U;
  constexpr Value entries = 30'000;
  TranspositionTable table(cap, TranspositionTable::Reuse::any_deeper);
  Random keys(3);
  for (Value value = 0; value < entries; ++value) table.remember(keys.bits(), 3, Bounds::estimated(value), 1);
  Random same_keys(3);
  Value kept = 0;
  for (Value value = 0; value < entries; ++value) {
    const TranspositionTable::Memory memory = table.recall(same_keys.bits(), 2);
    if (!memory.found) continue;
    ASSERT_EQ(memory.bounds.lower, value);
    ++kept;
  }
  EXPECT_GT(kept, entries * 85 / 100);
  for (Value value = 0; value < 10 * entries; ++value) table.remember(keys.bits(), 3, {}, 1);
  EXPECT_EQ(table.bytes(), cap);
}

TEST(TranspositionTable, ServesAProofAtAnyDepthAndAnEstimateOnlyAtItsOwnOrLess) {
  TranspositionTable table(0, TranspositionTable::Reuse::any_deeper);
  table.remember(0, 2, Bounds::proved(top, 2), std::nullopt);
  table.remember(1, 2, Bounds::estimated(7), std::nullopt);
  EXPECT_TRUE(table.recall(0, 500).bounds.is_proved());
  EXPECT_TRUE(table.recall(1, 2).bounds.is_exact());
  EXPECT_FALSE(table.recall(1, 3).bounds.is_exact());
}

}  // namespace
}  // namespace ludex::minimax
