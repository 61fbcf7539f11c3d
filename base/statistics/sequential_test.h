#pragma once

#include <cstdint>
#include <map>

namespace ludex::statistics {

// H0 is that A leads B by elo0, and H1 that it leads by elo1, which is more.
struct Hypotheses {
  double elo0 = 0;
  double elo1 = 20;
  double alpha = 0.05;  // the chance of accepting H1 when H0 holds
  double beta = 0.05;   // and the reverse
};

enum class Verdict : std::uint8_t { undecided, h0, h1 };

// The generalised sequential probability ratio test (Li, Liu and Ying, Generalized Sequential Probability
// Ratio Test for Separate Families of Hypotheses, 2014), on the scores of whole rounds. It compares the
// likeliest distributions of those scores that have the two means, so it needs no model of draws or of paired
// games.
class SequentialTest {
 public:
  explicit SequentialTest(const Hypotheses& hypotheses);

  // A's mean score in the round, from 0 to 1. After a verdict it does nothing.
  void add_round(double score);

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  [[nodiscard]] double log_likelihood_ratio() const { return ratio_; }
  [[nodiscard]] double lower_bound() const { return lower_; }
  [[nodiscard]] double upper_bound() const { return upper_; }

 private:
  [[nodiscard]] double cost_of_mean(double mean) const;

  double mean0_;
  double mean1_;
  double lower_;
  double upper_;
  std::map<double, double> counts_;  // by score
  std::uint64_t rounds_ = 0;
  double ratio_ = 0;
};

}  // namespace ludex::statistics
