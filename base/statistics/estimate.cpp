#include "base/statistics/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ludex::statistics {
namespace {

Estimate wilson(double mean, double samples) {
  const double pull = z_95 * z_95 / samples;
  const double centre = (mean + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * (mean * (1 - mean) + pull / 4)) / (1 + pull);
  return {mean, mean == 0 ? 0 : std::max(centre - reach, 0.0), mean == 1 ? 1 : std::min(centre + reach, 1.0)};
}

}  // namespace

void Tally::add_round(double total, double matches) {
  if (matches == 0) return;
  rounds_ += 1;
  matches_ += matches;
  total_ += total;
  total_squared_ += total * total;
  total_by_matches_ += total * matches;
  matches_squared_ += matches * matches;
}

double Tally::squares_about(double mean) const {
  return std::max(total_squared_ - 2 * mean * total_by_matches_ + mean * mean * matches_squared_, 0.0);
}

Estimate estimate_mean(std::span<const Tally> strata) {
  double rounds = 0;
  double matches = 0;
  double total = 0;
  for (const Tally& stratum : strata) {
    rounds += stratum.rounds();
    matches += stratum.matches();
    total += stratum.total();
  }
  if (matches == 0) return {0.5, 0, 1};
  const double mean = std::clamp(total / matches, 0.0, 1.0);
  // Nothing shows how far a round's matches go together, so each round counts once.
  if (mean == 0 || mean == 1) return wilson(mean, rounds);

  const double widest = mean * (1 - mean);
  const double round_size = matches / rounds;
  double squares = 0;
  for (const Tally& stratum : strata) {
    const double count = stratum.rounds();
    squares += count > 1 ? stratum.squares_about(stratum.total() / stratum.matches()) * count / (count - 1)
                         : widest * stratum.matches() * stratum.matches();
  }
  const double variance_of_total =
      (squares + prior_rounds * widest * round_size * round_size) * rounds / (rounds + prior_rounds);
  return wilson(mean, widest * matches * matches / variance_of_total);
}

double elo_of_score(double score) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (score <= 0 || score >= 1) return score <= 0 ? -infinity : infinity;
  return 400 * std::log10(score / (1 - score));
}

double score_of_elo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

Estimate elo_of_score(const Estimate& score) {
  return {elo_of_score(score.value), elo_of_score(score.low), elo_of_score(score.high)};
}

}  // namespace ludex::statistics
