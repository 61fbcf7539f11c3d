#pragma once

#include <memory>

#include "search/prior/centres.h"

namespace ludex::prior {

// Makes lists near a given one. Each group is filled from a Polya urn, in which an item starts with `floor`,
// and `sharpness` for each copy in the urn's centre.
struct Blur {
  double sharpness = 4;
  double floor = 0.1;
  double blend = 0;  // the centre is the given list, with this share of the mean of those most like it
};

// A list is one of these as it stands, or one of these blurred, or any list at all. The last has the
// probability `doubt`, but at least 2%.
std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, Blur blur,
                                         const Groups& groups, double doubt = 0);
// The same, with what `centres_of` gives for the blur's blend.
std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, std::vector<Centre> centres,
                                         Blur blur, const Groups& groups, double doubt = 0);

// Every list with the totals of the example is as likely as any other.
std::unique_ptr<ListModel> uniform_model(const Counts& example, const Groups& groups);

}  // namespace ludex::prior
