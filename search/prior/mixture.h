#pragma once

#include <memory>

#include "search/prior/list_model.h"

namespace ludex::prior {

struct WeightedList {
  Counts counts;
  double weight = 1;

  friend bool operator==(const WeightedList&, const WeightedList&) = default;
};

// Makes lists near a given one. Each group is filled from a Polya urn, in which an item starts with `floor`,
// and `sharpness` for each copy in the given list.
struct Blur {
  double sharpness = 4;
  double floor = 0.1;
};

// A list is one of these as it stands, or one of these blurred, or any list at all. The last has the
// probability `doubt`, but at least 2%.
std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, Blur blur,
                                         const Groups& groups, double doubt = 0);

// Every list with the totals of the example is as likely as any other.
std::unique_ptr<ListModel> uniform_model(const Counts& example, const Groups& groups);

}  // namespace ludex::prior
