#pragma once

#include <memory>

#include "search/prior/list_model.h"

namespace ludex::prior {

using Matrix = std::vector<std::vector<double>>;

// Of the counts in a list.
struct Moments {
  std::vector<double> mean;
  Matrix covariance;
};

// Its estimate is the best one that is linear in the counts seen. A draw adds that estimate's error, as if it
// were normal, and rounds the unseen part to fill each group.
std::unique_ptr<ListModel> covariance_model(const Moments& moments, const Groups& groups);

// No combination of counts may have a negative variance, but for rounding. The matrix must be symmetric.
bool is_a_covariance(const Matrix& matrix);

}  // namespace ludex::prior
