#include "base/statistics/sequential_test.h"

#include <cmath>

#include "base/statistics/estimate.h"

namespace ludex::statistics {

SequentialTest::SequentialTest(const Hypotheses& hypotheses)
    : mean0_(score_of_elo(hypotheses.elo0)),
      mean1_(score_of_elo(hypotheses.elo1)),
      lower_(std::log(hypotheses.beta / (1 - hypotheses.alpha))),
      upper_(std::log((1 - hypotheses.beta) / hypotheses.alpha)) {}

void SequentialTest::add_round(double score) {
  if (verdict() != Verdict::undecided) return;
  counts_[score] += 1;
  ++rounds_;
  ratio_ = cost_of_mean(mean0_) - cost_of_mean(mean1_);
}

Verdict SequentialTest::verdict() const {
  if (ratio_ >= upper_) return Verdict::h1;
  return ratio_ <= lower_ ? Verdict::h0 : Verdict::undecided;
}

// The log likelihood that is lost by holding the distribution to this mean. The likeliest one divides each
// score's frequency by 1 + tilt * (score - mean), and the tilt is the one that makes the sum below largest.
double SequentialTest::cost_of_mean(double mean) const {
  // Scores of 0 and 1 are possible even if they have not been seen, which bounds the tilt.
  double low = -1 / (1 - mean);
  double high = 1 / mean;
  constexpr int halvings = 40;
  for (int step = 0; step < halvings; ++step) {
    const double tilt = (low + high) / 2;
    double slope = 0;
    for (const auto& [score, count] : counts_) slope += count * (score - mean) / (1 + tilt * (score - mean));
    (slope > 0 ? low : high) = tilt;
  }
  double cost = 0;
  for (const auto& [score, count] : counts_) cost += count * std::log1p((low + high) / 2 * (score - mean));
  return cost;
}

}  // namespace ludex::statistics
