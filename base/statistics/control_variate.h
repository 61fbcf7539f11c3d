#pragma once

#include <algorithm>
#include <cmath>

#include "base/statistics/estimate.h"

namespace ludex::statistics {

// The mean of rounds' scores from 0 to 1, made steadier by a control whose expectation is zero. The control
// counts as far as it predicts the scores, so a useless one does no harm.
class ControlVariate {
 public:
  void add_round(double score, double control) {
    ++rounds_;
    const double score_step = score - score_;
    const double control_step = control - control_;
    score_ += score_step / rounds_;
    control_ += control_step / rounds_;
    score_squares_ += score_step * (score - score_);
    control_squares_ += control_step * (control - control_);
    products_ += score_step * (control - control_);
  }

  [[nodiscard]] double rounds() const { return rounds_; }
  // These need a round.
  [[nodiscard]] Estimate plain() const { return around(score_, score_squares_, 1 / rounds_); }
  [[nodiscard]] Estimate adjusted() const {
    if (!has_slope()) return plain();
    return around(score_ - products_ / control_squares_ * control_, score_squares_ * (1 - share_explained()),
                  1 / rounds_ + control_ * control_ / control_squares_);
  }
  // Of the scores' variance.
  [[nodiscard]] double share_explained() const {
    return has_slope() ? products_ * products_ / (score_squares_ * control_squares_) : 0;
  }

 private:
  [[nodiscard]] bool has_slope() const {
    constexpr double fewest_rounds = 10;
    constexpr double rounding = 1e-12;
    return rounds_ >= fewest_rounds && std::min(score_squares_, control_squares_) > rounding;
  }

  [[nodiscard]] Estimate around(double mean, double squares, double leverage) const {
    const double reach = z_95 * std::sqrt((squares + prior_rounds / 4) / rounds_ * leverage);
    return {std::clamp(mean, 0.0, 1.0), std::clamp(mean - reach, 0.0, 1.0),
            std::clamp(mean + reach, 0.0, 1.0)};
  }

  double rounds_ = 0;
  double score_ = 0, control_ = 0;                                 // means
  double score_squares_ = 0, control_squares_ = 0, products_ = 0;  // about those
};

}  // namespace ludex::statistics
