#pragma once

#include <string>

#include "search/prior/covariance.h"
#include "search/prior/list_space.h"
#include "search/prior/mixture.h"

namespace ludex::prior {

// What was learned of a game's lists. It is a mixture if it has whole lists, and otherwise a covariance
// model.
struct Prior {
  Moments moments;
  std::vector<WeightedList> lists = {};
  Blur blur = {};
  std::size_t sample = 0;   // how many lists it was fitted to; with 0 it is trusted as it stands
  std::string origin = {};  // for messages, the file and line of its mean
};

// Equal lists are united, and a very long collection is thinned for the mixture. It may not be empty.
Prior prior_of(const std::vector<WeightedList>& lists, Random& random);
// The same, with the blur that best predicts each part of the lists from the rest.
Prior fit(const std::vector<Counts>& lists, const Groups& groups, Random& random);

// The model of one role's list. Without a prior it is uniform, and one fitted to few lists leans that way.
// Throws InputError if the prior's lists are of other sizes than the role's must be.
std::unique_ptr<ListModel> model_of(const Prior* prior, const ListSpace& space);

// Draws whole lists that are within the rules' limits.
class ListSampler {
 public:
  ListSampler(ListSpace space, const Prior* prior);

  [[nodiscard]] ListSpace& space() { return space_; }
  [[nodiscard]] const ListSpace& space() const { return space_; }
  [[nodiscard]] ListModel& model() { return *model_; }

  Counts draw(Random& random);
  // One that holds the sample, unless a few tries find none.
  std::optional<Counts> draw_given(const Counts& seen, const Counts& current, Random& random);
  // Of so many of its model's.
  double share_of_valid_draws(int draws);

 private:
  void walk(Random& random);

  ListSpace space_;
  std::unique_ptr<ListModel> model_;
  bool walks_;
  Counts latest_;
};

template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[random.below(left)]);
}

}  // namespace ludex::prior
