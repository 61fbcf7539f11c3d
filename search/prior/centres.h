#pragma once

#include "search/prior/list_model.h"

namespace ludex::prior {

struct WeightedList {
  Counts counts;
  double weight = 1;

  friend bool operator==(const WeightedList&, const WeightedList&) = default;
};

// The items that a list has, or a mean of lists, in order. Real lists hold few of the items that there are.
struct Copies {
  std::size_t item;
  double count;
};
using Centre = std::vector<Copies>;

template <class Number>
Centre centre_of(const std::vector<Number>& counts) {
  Centre centre;
  for (std::size_t item = 0; item < counts.size(); ++item) {
    if (counts[item] != 0) centre.push_back({item, static_cast<double>(counts[item])});
  }
  return centre;
}

// Each list, with the share `blend` of the mean of its nearest neighbours. Those have its total in each
// group.
std::vector<Centre> centres_of(const std::vector<WeightedList>& lists, double blend, const Groups& groups);

}  // namespace ludex::prior
