#include "base/statistics/ranks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "base/assert.h"
#include "base/statistics/distributions.h"

namespace ludex::statistics {
namespace {

// Ranks are halves, so their sums and squares are exact.
using RankRows = std::vector<std::vector<double>>;

double sum_of_squares(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

std::vector<std::size_t> rising_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(values[index], index); });
  return order;
}

// The chance of rank sums whose squares add up to as much. It is the same for any order of the agents, so
// the sums are kept sorted.
std::optional<double> permutation_p(const RankRows& games, double observed) {
  constexpr std::size_t most_work = 300'000;
  std::size_t work = 0;
  std::map<std::vector<double>, double> ways = {{std::vector<double>(games.front().size()), 1}};
  for (std::vector<double> ranks : games) {
    std::map<std::vector<double>, double> next;
    std::ranges::sort(ranks);
    do {
      work += ways.size() * ranks.size();
      if (work > most_work) return std::nullopt;
      for (const auto& [before, count] : ways) {
        std::vector<double> sums(before.size());
        std::ranges::transform(before, ranks, sums.begin(), std::plus());
        std::ranges::sort(sums);
        next[sums] += count;
      }
    } while (std::ranges::next_permutation(ranks).found);
    ways = std::move(next);
  }
  double all = 0;
  double as_extreme = 0;
  for (const auto& [sums, count] : ways) {
    all += count;
    if (sum_of_squares(sums) >= observed) as_extreme += count;
  }
  return as_extreme / all;
}

void compare_pairs(const RankRows& results, FriedmanTest& test) {
  const std::size_t agents = test.mean_ranks.size();
  const double error =
      std::sqrt(static_cast<double>(agents * (agents + 1)) / static_cast<double>(6 * results.size()));
  const auto tail = [&](double z) { return range_tail(z * std::numbers::sqrt2, agents); };
  test.critical_difference = critical_value(tail, significance) * error;

  const std::vector<std::size_t> order = rising_order(test.mean_ranks);
  std::map<double, double> tails;
  std::vector<double> by_ranks;
  std::vector<double> by_signs;
  for (auto better = order.begin(); better != order.end(); ++better) {
    for (auto worse = better + 1; worse != order.end(); ++worse) {
      const double z = (test.mean_ranks[*worse] - test.mean_ranks[*better]) / error;
      if (!tails.contains(z)) tails[z] = tail(z);
      by_ranks.push_back(2 * normal_tail(z));
      test.pairs.push_back(
          {.better = *better, .worse = *worse, .z = z, .p = by_ranks.back(), .nemenyi_p = tails[z]});
      std::vector<double> differences;
      for (const std::vector<double>& game : results) differences.push_back(game[*better] - game[*worse]);
      by_signs.push_back(signed_rank_p(differences));
    }
  }
  by_ranks = holm_adjusted(by_ranks);
  by_signs = holm_adjusted(by_signs);
  for (std::size_t pair = 0; pair < test.pairs.size(); ++pair) {
    test.pairs[pair].holm_p = by_ranks[pair];
    test.pairs[pair].wilcoxon_holm_p = by_signs[pair];
  }
}

}  // namespace

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted, std::greater());
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value, std::greater());
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (end - sorted.begin()) + 1) / 2);
  }
  return ranks;
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<double> adjusted(p_values.size());
  auto left = static_cast<double>(p_values.size());
  double highest = 0;
  for (const std::size_t index : rising_order(p_values)) {
    adjusted[index] = highest = std::clamp(p_values[index] * left, highest, 1.0);
    left -= 1;
  }
  return adjusted;
}

double signed_rank_p(std::span<const double> differences) {
  constexpr std::size_t most_counted = 50;
  std::vector<double> kept;
  std::ranges::copy_if(differences, std::back_inserter(kept), [](double value) { return value != 0; });
  std::vector<double> smallness;
  for (const double value : kept) smallness.push_back(-std::abs(value));
  const std::vector<double> ranks = ranks_of(smallness);
  double positive = 0;
  for (std::size_t index = 0; index < kept.size(); ++index) positive += kept[index] > 0 ? ranks[index] : 0;
  const double total = std::accumulate(ranks.begin(), ranks.end(), 0.0);
  const double smaller = std::min(positive, total - positive);
  if (kept.size() > most_counted)
    return 2 * normal_tail((total - 2 * smaller) / std::sqrt(sum_of_squares(ranks)));

  // By twice the sum of the ranks that get a plus.
  std::vector<double> chances(static_cast<std::size_t>(2 * smaller) + 1);
  chances.front() = 1;
  for (const double rank : ranks) {
    const auto step = static_cast<std::size_t>(2 * rank);
    for (std::size_t sum = chances.size(); sum-- > 0;)
      chances[sum] = (chances[sum] + (sum >= step ? chances[sum - step] : 0)) / 2;
  }
  return std::min(2 * std::accumulate(chances.begin(), chances.end(), 0.0), 1.0);
}

FriedmanTest friedman_test(const std::vector<std::vector<double>>& results) {
  LUDEX_ASSERT(results.size() > 1 && results.front().size() > 1);
  const auto games = static_cast<double>(results.size());
  const auto agents = static_cast<double>(results.front().size());
  RankRows ranks;
  std::vector<double> sums(results.front().size());
  const double if_all_tied = games * agents * (agents + 1) * (agents + 1) / 4;
  double spread = -if_all_tied;
  for (const std::vector<double>& game : results) {
    ranks.push_back(ranks_of(game));
    std::ranges::transform(sums, ranks.back(), sums.begin(), std::plus());
    spread += sum_of_squares(ranks.back());
  }
  FriedmanTest test;
  for (const double sum : sums) test.mean_ranks.push_back(sum / games);
  const double between = sum_of_squares(sums) - games * if_all_tied;
  if (spread > 0) test.chi_squared = (agents - 1) * between / spread;
  test.p = chi_squared_tail(test.chi_squared, agents - 1);
  if (const double within = games * spread - between; within > 0) {
    test.f = (games - 1) * between / within;
    test.f_p = f_tail(*test.f, agents - 1, (agents - 1) * (games - 1));
  }
  test.exact_p = permutation_p(ranks, sum_of_squares(sums));
  compare_pairs(results, test);
  return test;
}

}  // namespace ludex::statistics
