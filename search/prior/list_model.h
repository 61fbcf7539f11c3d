#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "base/random.h"

// What roles tend to bring to a match, in a game with private set-ups.
namespace ludex::prior {

// A list, or a part of one: how many of each item.
using Counts = std::vector<int>;

inline int size_of(const Counts& counts) { return std::accumulate(counts.begin(), counts.end(), 0); }

// Items that can stand in for each other in a list, as one land can for another but not for a spell.
struct Groups {
  std::vector<std::size_t> of_item;
  std::size_t count = 0;

  template <class Number>
  [[nodiscard]] std::vector<Number> totals(const std::vector<Number>& counts) const {
    std::vector<Number> sums(count);
    for (std::size_t item = 0; item < counts.size(); ++item) sums[of_item[item]] += counts[item];
    return sums;
  }
};

// A distribution over lists. `seen` is always a random sample of the list, drawn without replacement. A model
// knows the groups, but none of the rules' other limits. It caches, so threads cannot share one.
class ListModel {
 public:
  ListModel() = default;
  ListModel(const ListModel&) = delete;
  ListModel& operator=(const ListModel&) = delete;
  virtual ~ListModel() = default;

  // The mean of the whole list.
  virtual std::vector<double> estimate(const Counts& seen) = 0;
  // A whole list, unless none that the model knows can hold the sample. A model that has no opinion of the
  // groups' totals keeps those of `current`.
  virtual std::optional<Counts> draw(const Counts& seen, const Counts& current, Random& random) = 0;
  // From now on its draws hold no more copies of an item than lists are known to, as a rule of at most four
  // needs. Otherwise nearly all would break that rule.
  virtual void cap_draws(bool /*caps*/) {}
  // The logarithm of a whole list's probability, up to a constant.
  virtual double log_odds(const Counts& list) = 0;
  // Its draws give each item at least this weight, whatever its estimate leaves unseen.
  [[nodiscard]] virtual double least_unseen() const { return 0; }
};

// Weights that go to every item are set for this many. With more, they shrink so that their sum stays the
// same.
inline double thinning_for(std::size_t items) {
  constexpr double usual_items = 20;
  return std::min(usual_items / static_cast<double>(items), 1.0);
}

}  // namespace ludex::prior
