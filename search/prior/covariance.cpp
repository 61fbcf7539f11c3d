#include "search/prior/covariance.h"

#include <Eigen/Eigenvalues>
#include <map>
#include <numbers>

namespace ludex::prior {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Spectrum = Eigen::SelfAdjointEigenSolver<MatrixXd>;

template <class Number>
VectorXd as_vector(const std::vector<Number>& numbers) {
  using Column = Eigen::Matrix<Number, Eigen::Dynamic, 1>;
  return Eigen::Map<const Column>(numbers.data(), std::ssize(numbers)).template cast<double>();
}

MatrixXd as_matrix(const Matrix& rows) {
  MatrixXd matrix(rows.size(), rows.size());
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) matrix.row(row) = as_vector(rows[row]);
  return matrix;
}

// Of a symmetric matrix. Eigenvalues as small as a file's rounding errors count as zero, and stay so: -1
// gives the pseudo-inverse.
MatrixXd power_of(const MatrixXd& matrix, double exponent) {
  constexpr double rounding = 1e-5;
  const Spectrum spectrum(matrix);
  VectorXd values = spectrum.eigenvalues();
  const double least = std::max(values.maxCoeff() * rounding, 1e-9);
  for (double& value : values) value = value > least ? std::pow(value, exponent) : 0;
  return spectrum.eigenvectors() * values.asDiagonal() * spectrum.eigenvectors().transpose();
}

// By the method of Box and Muller.
double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.fraction()));
  return radius * std::cos(2 * std::numbers::pi * random.fraction());
}

class CovarianceModel final : public ListModel {
 public:
  CovarianceModel(const Moments& moments, Groups groups)
      : mean_(as_vector(moments.mean)),
        covariance_(as_matrix(moments.covariance)),
        groups_(std::move(groups)) {}

  std::vector<double> estimate(const Counts& seen) override {
    const Update& update = update_for(size_of(seen));
    VectorXd estimate = update.start;
    for (Eigen::Index item = 0; item < estimate.size(); ++item) {
      if (seen[item] != 0) estimate += seen[item] * update.gain.col(item);
    }
    return {estimate.begin(), estimate.end()};
  }

  // A linear estimate is not trusted to rule an item out.
  [[nodiscard]] double least_unseen() const override { return 0.05 * thinning_for(groups_.of_item.size()); }

  std::optional<Counts> draw(const Counts& seen, const Counts& /*current*/, Random& random) override {
    VectorXd noise(mean_.size());
    for (double& value : noise) value = normal(random);
    Update& update = update_for(size_of(seen));
    if (update.spread.size() == 0)
      update.spread = power_of(covariance_ - update.share * update.gain * covariance_, 0.5);
    const VectorXd error = update.spread * noise;
    std::vector<double> unseen = estimate(seen);
    for (Eigen::Index item = 0; item < error.size(); ++item) unseen[item] += error[item] - seen[item];
    const std::vector<double> room = groups_.totals(unseen);
    for (double& weight : unseen) weight = std::max(weight, least_unseen());
    const std::vector<double> weights = groups_.totals(unseen);

    // Each group's weights are laid end to end, and marks at equal steps pick the items.
    Counts list = seen;
    for (std::size_t group = 0; group < groups_.count; ++group) {
      if (std::round(room[group]) < 0) return std::nullopt;
      double position = random.fraction();
      for (std::size_t item = 0; item < list.size(); ++item) {
        if (groups_.of_item[item] != group) continue;
        const double start = position;
        position += unseen[item] / weights[group] * std::round(room[group]);
        list[item] += static_cast<int>(position) - static_cast<int>(start);
      }
    }
    return list;
  }

  double log_odds(const Counts& list) override {
    // Otherwise a count that never varied in training could never be anything else.
    constexpr double least_variance = 0.25;
    if (precision_.size() == 0)
      precision_ =
          power_of(covariance_ + least_variance * MatrixXd::Identity(mean_.size(), mean_.size()), -1);
    const VectorXd offset = as_vector(list) - mean_;
    return -offset.dot(precision_ * offset) / 2;
  }

 private:
  // It depends only on how many items were seen.
  struct Update {
    double share;          // of the list
    MatrixXd gain;         // from the sample's surprise to the list's
    VectorXd start;        // the estimate, less the gain on the sample
    MatrixXd spread = {};  // the square root of the covariance that is left, once a draw has needed it
  };

  Update& update_for(int seen) {
    if (const auto known = updates_.find(seen); known != updates_.end()) return known->second;
    const double size = std::max(mean_.sum(), 1.0);
    const double sample = std::min<double>(seen, size);
    const double share = sample / size;
    // The covariance of a sample from a given list, averaged over the lists.
    const MatrixXd sampling =
        sample * (size - sample) / std::max(size - 1, 1.0) *
        (MatrixXd(mean_.asDiagonal()) / size - (covariance_ + mean_ * mean_.transpose()) / (size * size));
    const MatrixXd gain = share * covariance_ * power_of(share * share * covariance_ + sampling, -1);
    return updates_[seen] = {share, gain, mean_ - share * (gain * mean_)};
  }

  VectorXd mean_;
  MatrixXd covariance_;
  MatrixXd precision_;  // once it is needed
  Groups groups_;
  std::map<int, Update> updates_;
};

}  // namespace

std::unique_ptr<ListModel> covariance_model(const Moments& moments, const Groups& groups) {
  return std::make_unique<CovarianceModel>(moments, groups);
}

bool is_a_covariance(const Matrix& matrix) {
  constexpr double rounding = 0.01;
  const VectorXd values = Spectrum(as_matrix(matrix)).eigenvalues();
  return values.minCoeff() >= -rounding * std::max(values.maxCoeff(), 1e-6);
}

}  // namespace ludex::prior
