#pragma once

#include <optional>
#include <span>
#include <vector>

// Tests by rank over several games, after Demšar (Statistical Comparisons of Classifiers over Multiple Data
// Sets, JMLR 7, 2006). All p-values are two-sided.
namespace ludex::statistics {

inline constexpr double significance = 0.05;

// The highest is 1, and equal values share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

// Holm's step-down correction, in the order given.
std::vector<double> holm_adjusted(std::span<const double> p_values);

// Wilcoxon's signed-rank test, which drops zeros. It is exact up to 50 differences, with or without ties.
double signed_rank_p(std::span<const double> differences);

struct RankComparison {
  std::size_t better = 0;  // by mean rank
  std::size_t worse = 0;
  double z = 0;
  double p = 1;
  // These three are corrected for the number of pairs.
  double holm_p = 1;
  double nemenyi_p = 1;
  double wilcoxon_holm_p = 1;
};

struct FriedmanTest {
  std::vector<double> mean_ranks;
  double chi_squared = 0;  // corrected for ties
  double p = 1;
  // Iman and Davenport's form, which does not exist if all the games agree.
  std::optional<double> f;
  std::optional<double> f_p;
  // Over every way to permute each game's ranks, unless those are too many to count.
  std::optional<double> exact_p;
  // Nemenyi's: mean ranks that are further apart differ significantly.
  double critical_difference = 0;
  std::vector<RankComparison> pairs;
};

// `results` has a row for each game and a column for each agent, at least two of each. Higher is better.
FriedmanTest friedman_test(const std::vector<std::vector<double>>& results);

}  // namespace ludex::statistics
