#include "search/prior/centres.h"

#include <cmath>
#include <map>

namespace ludex::prior {
namespace {

// Finds the nearest by Euclid's distance, through the lists that have each item.
class NeighbourIndex {
 public:
  NeighbourIndex(const std::vector<Centre>& lists, std::vector<std::size_t> members, std::size_t items)
      : lists_(lists), members_(std::move(members)), holders_(items), squares_(members_.size()) {
    for (std::size_t member = 0; member < members_.size(); ++member) {
      for (const auto& [item, count] : lists[members_[member]]) {
        holders_[item].emplace_back(member, count);
        squares_[member] += count * count;
      }
    }
  }

  // Ties go to the earlier list.
  [[nodiscard]] std::vector<std::size_t> nearest_to(std::size_t list, std::size_t count) const {
    std::vector<double> distances = squares_;
    for (const auto& [item, own] : lists_[list]) {
      for (const auto& [member, theirs] : holders_[item]) distances[member] -= 2 * own * theirs;
    }
    std::vector<std::pair<double, std::size_t>> others;
    others.reserve(members_.size());
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (members_[member] != list) others.emplace_back(distances[member], members_[member]);
    }
    std::vector<std::pair<double, std::size_t>> best(std::min(count, others.size()));
    std::ranges::partial_sort_copy(others, best);
    std::vector<std::size_t> nearest;
    for (const auto& [distance, other] : best) nearest.push_back(other);
    return nearest;
  }

 private:
  const std::vector<Centre>& lists_;
  std::vector<std::size_t> members_;
  std::vector<std::vector<std::pair<std::size_t, double>>> holders_;
  std::vector<double> squares_;
};

}  // namespace

std::vector<Centre> centres_of(const std::vector<WeightedList>& lists, double blend, const Groups& groups) {
  std::vector<Centre> plain;
  for (const WeightedList& list : lists) plain.push_back(centre_of(list.counts));
  if (blend == 0) return plain;
  std::map<Counts, std::vector<std::size_t>> by_totals;
  for (std::size_t list = 0; list < lists.size(); ++list)
    by_totals[groups.totals(lists[list].counts)].push_back(list);

  std::vector<Centre> centres = plain;
  for (const auto& [totals, members] : by_totals) {
    if (members.size() == 1) continue;
    const NeighbourIndex index(plain, members, groups.of_item.size());
    const auto count =
        static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(members.size())) / 2));
    for (const std::size_t list : members) {
      std::vector<double> sums(groups.of_item.size());
      for (const auto& [item, copies] : plain[list]) sums[item] = (1 - blend) * copies;
      for (const std::size_t other : index.nearest_to(list, count)) {
        for (const auto& [item, copies] : plain[other])
          sums[item] += blend * copies / static_cast<double>(count);
      }
      centres[list] = centre_of(sums);
    }
  }
  return centres;
}

}  // namespace ludex::prior
