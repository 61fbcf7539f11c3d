#pragma once

#include <string>

#include "search/prior/covariance.h"

namespace ludex::learn {

// 0 wherever a count never varies.
prior::Matrix correlations_of(const prior::Matrix& covariance);

// Those correlations as an SVG file, with the items that go together side by side. Of many items it shows
// only those that vary most.
std::string heat_map(const prior::Matrix& covariance, const std::vector<std::string>& names,
                     const std::string& title);

}  // namespace ludex::learn
