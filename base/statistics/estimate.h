#pragma once

#include <span>

// Matches that share a deal are not independent, so the unit of every interval here is the round.
namespace ludex::statistics {

// How many standard errors a 95% interval reaches.
inline constexpr double z_95 = 1.959963984540054;
// Variances are estimated as if there had also been this many rounds of the widest possible spread. Without
// them, a few rounds that happened to agree would give an interval of no width.
inline constexpr double prior_rounds = 2;

// With its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] Estimate scaled(double factor) const { return {value * factor, low * factor, high * factor}; }
  [[nodiscard]] Estimate shifted(double step) const { return {value + step, low + step, high + step}; }
};

// Sums over independent rounds of one kind, for a quantity that lies from 0 to 1 in each match.
class Tally {
 public:
  // `total` is the quantity's sum over the round's `matches`.
  void add_round(double total, double matches);

  [[nodiscard]] double rounds() const { return rounds_; }
  [[nodiscard]] double matches() const { return matches_; }
  [[nodiscard]] double total() const { return total_; }
  // The sum over the rounds of (total - mean * matches) squared.
  [[nodiscard]] double squares_about(double mean) const;

 private:
  double rounds_ = 0;
  double matches_ = 0;
  double total_ = 0;
  double total_squared_ = 0;
  double total_by_matches_ = 0;
  double matches_squared_ = 0;
};

// The mean over all matches, with Wilson's interval for the number of independent matches that would have the
// same variance. Each stratum is a fixed part of the design, such as one game against one opponent.
// With no matches, it is a half, from 0 to 1.
Estimate estimate_mean(std::span<const Tally> strata);
inline Estimate estimate_mean(const Tally& tally) { return estimate_mean({&tally, 1}); }

// A score of 0 or 1 gives an infinite difference.
double elo_of_score(double score);
double score_of_elo(double elo);
Estimate elo_of_score(const Estimate& score);

}  // namespace ludex::statistics
