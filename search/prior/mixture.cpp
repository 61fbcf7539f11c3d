#include "search/prior/mixture.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>

#include "search/odds.h"

namespace ludex::prior {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
// With equal weights in the urn, all lists are equally likely.
constexpr Blur any_list{0, 1};

// Of first * (first + step) * ..., with `factors` in all.
double log_product(double first, int step, int factors) {
  double sum = 0;
  for (int index = 0; index < factors; ++index) {
    if (first + index * step <= 0) return impossible;
    sum += std::log(first + index * step);
  }
  return sum;
}

// Fills each group up to its total. `urn` is as it stands before the sample came out of it. Without `caps`,
// an item may have any number of copies.
std::optional<Counts> draw_from(std::vector<double> urn, const Counts& totals, Counts seen,
                                const Groups& groups, const Counts& caps, Random& random) {
  const auto has_room = [&](std::size_t item) { return caps.empty() || seen[item] < caps[item]; };
  const Counts gone = groups.totals(seen);
  for (std::size_t group = 0; group < groups.count; ++group) {
    if (gone[group] > totals[group]) return std::nullopt;
    std::vector<double> odds(urn.size());
    for (std::size_t item = 0; item < urn.size(); ++item)
      odds[item] = groups.of_item[item] == group && has_room(item) ? urn[item] + seen[item] : 0;
    for (int left = totals[group] - gone[group]; left > 0; --left) {
      const std::size_t item = pick_by_odds(odds, random.fraction());
      if (odds[item] == 0) return std::nullopt;
      ++seen[item];
      odds[item] = has_room(item) ? odds[item] + 1 : 0;
    }
  }
  return seen;
}

// For each item, the most copies that a list has, but at least the most that items usually have.
Counts caps_in(const std::vector<WeightedList>& lists) {
  Counts caps(lists.front().counts.size());
  for (const WeightedList& list : lists)
    std::ranges::transform(caps, list.counts, caps.begin(), std::ranges::max);
  std::map<int, int> items_by_cap = {{1, 0}};
  for (const int cap : caps) items_by_cap[cap] += cap > 1 ? 1 : 0;
  const int usual =
      std::ranges::max_element(items_by_cap, {}, [](const auto& entry) { return entry.second; })->first;
  for (int& cap : caps) cap = std::max({cap, usual, 1});
  return caps;
}

// Lists that are all taken as they stand, or all blurred alike.
class MixtureLayer {
 public:
  MixtureLayer(const std::vector<WeightedList>& lists, std::vector<Centre> centres, std::optional<Blur> blur,
               double share, const Groups& groups)
      : centres_(std::move(centres)),
        blur_(blur),
        groups_(groups),
        group_sizes_(groups.totals(Counts(groups.of_item.size(), 1))),
        holders_(groups.of_item.size()),
        ways_(groups.of_item.size()) {
    double total = 0;
    for (const WeightedList& list : lists) total += list.weight;
    std::map<Counts, std::size_t> numbers;
    for (std::size_t list = 0; list < size(); ++list) {
      log_weights_.push_back(std::log(share * lists[list].weight / total));
      const auto [place, is_new] = numbers.try_emplace(groups.totals(lists[list].counts), numbers.size());
      if (is_new) shapes_.push_back(place->first);
      shape_of_.push_back(place->second);
      for (const auto& [item, count] : centres_[list]) holders_[item].emplace_back(list, count);
    }
  }

  [[nodiscard]] std::size_t size() const { return centres_.size(); }

  // For each list, the logarithm of the probability that it is the one, and gives the sample in some one
  // order.
  void add_log_odds(const Counts& seen, bool is_whole, std::vector<double>& odds) {
    std::vector<double> of_shapes;
    for (const Counts& totals : shapes_)
      of_shapes.push_back(is_whole && size_of(totals) != size_of(seen) ? impossible : by_shape(totals, seen));
    const std::size_t first = odds.size();
    for (std::size_t list = 0; list < size(); ++list)
      odds.push_back(log_weights_[list] + of_shapes[shape_of_[list]]);
    // The ways to show a huge count would take as much memory.
    if (std::ranges::count(of_shapes, impossible) == std::ssize(of_shapes)) return;
    for (std::size_t item = 0; item < seen.size(); ++item) {
      if (seen[item] == 0) continue;
      const std::vector<double>& ways = ways_to_show(item, seen[item]);
      for (std::size_t list = 0; list < size(); ++list) odds[first + list] += ways[list];
    }
  }

  // Adds the mean of the whole list, by each list's odds.
  void add_means(std::span<const double> odds, const Counts& seen, std::vector<double>& sum) const {
    const Counts gone = groups_.totals(seen);
    std::vector<double> draws(groups_.count, 1);  // that each unit of weight in the urn gets
    std::vector<double> all_draws(groups_.count);
    double all_odds = 0;
    for (std::size_t list = 0; list < size(); ++list) {
      if (odds[list] == 0) continue;
      all_odds += odds[list];
      const Counts& totals = shapes_[shape_of_[list]];
      for (std::size_t group = 0; blur_ && group < groups_.count; ++group) {
        draws[group] = std::max(totals[group] - gone[group], 0) / (urn_size(totals, group) + gone[group]);
        all_draws[group] += odds[list] * draws[group];
      }
      const double scale = odds[list] * (blur_ ? blur_->sharpness : 1);
      for (const auto& [item, count] : centres_[list])
        sum[item] += scale * count * draws[groups_.of_item[item]];
    }
    for (std::size_t item = 0; blur_ && item < sum.size(); ++item)
      sum[item] += all_odds * seen[item] + (blur_->floor + seen[item]) * all_draws[groups_.of_item[item]];
  }

  std::optional<Counts> draw(std::size_t list, const Counts& seen, const Counts& caps, Random& random) const {
    std::vector<double> urn(seen.size(), weight_of(0));
    for (const auto& [item, count] : centres_[list]) urn[item] = weight_of(count);
    if (!blur_) return Counts(urn.begin(), urn.end());
    return draw_from(std::move(urn), shapes_[shape_of_[list]], seen, groups_, caps, random);
  }

 private:
  [[nodiscard]] double weight_of(double count) const {
    return blur_ ? blur_->sharpness * count + blur_->floor : count;
  }
  [[nodiscard]] double urn_size(const Counts& totals, std::size_t group) const {
    return weight_of(totals[group]) + weight_of(0) * (group_sizes_[group] - 1);
  }

  // The part of those odds that depends only on the list's totals.
  [[nodiscard]] double by_shape(const Counts& totals, const Counts& seen) const {
    if (size_of(seen) > size_of(totals)) return impossible;
    double sum = -log_product(size_of(totals), -1, size_of(seen));
    const Counts gone = groups_.totals(seen);
    for (std::size_t group = 0; blur_ && group < totals.size(); ++group)
      sum +=
          log_product(totals[group], -1, gone[group]) - log_product(urn_size(totals, group), 1, gone[group]);
    return sum;
  }

  // The part for one item of which so many were seen, for each list.
  const std::vector<double>& ways_to_show(std::size_t item, int seen) {
    std::vector<std::vector<double>>& ways = ways_[item];
    while (std::ssize(ways) < seen) {
      const double change = static_cast<double>(ways.size()) * (blur_ ? 1 : -1);
      std::vector<double> next(size(), log_product(weight_of(0) + change, 0, 1));
      for (const auto& [list, count] : holders_[item])
        next[list] = log_product(weight_of(count) + change, 0, 1);
      if (!ways.empty()) std::ranges::transform(next, ways.back(), next.begin(), std::plus());
      ways.push_back(std::move(next));
    }
    return ways[seen - 1];
  }

  std::vector<Centre> centres_;
  std::optional<Blur> blur_;
  Groups groups_;
  Counts group_sizes_;
  std::vector<std::vector<std::pair<std::size_t, double>>> holders_;  // of each item: lists and their counts
  std::vector<double> log_weights_;
  std::vector<Counts> shapes_;  // the different totals that the lists have
  std::vector<std::size_t> shape_of_;
  std::vector<std::vector<std::vector<double>>> ways_;  // by item and copies seen
};

class MixtureModel final : public ListModel {
 public:
  MixtureModel(const std::vector<WeightedList>& lists, std::vector<Centre> centres, Blur blur,
               const Groups& groups, double doubt)
      : known_caps_(caps_in(lists)) {
    constexpr double least_doubt = 0.02;
    // Equal shares cost at most a bit in a whole match, whether or not players copy each other's lists.
    const double share_of_each = (1 - std::max(doubt, least_doubt)) / 2;
    layers_.emplace_back(lists, centres_of(lists, 0, groups), std::nullopt, share_of_each, groups);
    layers_.emplace_back(lists, std::move(centres), blur, share_of_each, groups);
    std::map<Counts, WeightedList> by_totals;
    for (const WeightedList& list : lists)
      by_totals.try_emplace(groups.totals(list.counts), WeightedList{list.counts, 0}).first->second.weight +=
          list.weight;
    std::vector<WeightedList> shapes;
    for (const auto& [totals, list] : by_totals) shapes.push_back(list);
    layers_.emplace_back(shapes, std::vector<Centre>(shapes.size()), any_list, 1 - 2 * share_of_each, groups);
  }

  std::vector<double> estimate(const Counts& seen) override {
    if (weigh(seen, false) == impossible) return {seen.begin(), seen.end()};
    std::vector<double> sum(seen.size());
    std::span<const double> odds = odds_;
    for (const MixtureLayer& layer : layers_) {
      layer.add_means(odds, seen, sum);
      odds = odds.subspan(layer.size());
    }
    return sum;
  }

  std::optional<Counts> draw(const Counts& seen, const Counts& /*current*/, Random& random) override {
    if (seen != weighed_ && weigh(seen, false) == impossible) return std::nullopt;
    weighed_ = seen;
    std::size_t list = pick_by_odds(odds_, random.fraction());
    auto layer = layers_.begin();
    for (; list >= layer->size(); ++layer) list -= layer->size();
    return layer->draw(list, seen, caps_, random);
  }

  void cap_draws(bool caps) override { caps_ = caps ? known_caps_ : Counts(); }

  double log_odds(const Counts& list) override {
    // Finite, so that two lists with totals that it has never met compare as equal.
    constexpr double next_to_impossible = -1e4;
    double orders = log_product(size_of(list), -1, size_of(list));
    for (const int count : list) orders -= log_product(count, -1, count);
    return std::max(weigh(list, true) + orders, next_to_impossible);
  }

 private:
  // Leaves each list's probability in odds_, and returns the logarithm of the sample's.
  double weigh(const Counts& seen, bool is_whole) {
    constexpr double negligible = -20;
    weighed_.clear();
    odds_.clear();
    for (MixtureLayer& layer : layers_) layer.add_log_odds(seen, is_whole, odds_);
    const double highest = std::ranges::max(odds_);
    if (highest == impossible) return impossible;
    double total = 0;
    for (double& odds : odds_) total += odds = odds - highest < negligible ? 0 : std::exp(odds - highest);
    for (double& odds : odds_) odds /= total;
    return highest + std::log(total);
  }

  std::vector<MixtureLayer> layers_;
  Counts known_caps_;
  Counts caps_;  // those, or none
  std::vector<double> odds_;
  Counts weighed_;  // the sample that they are for, since one is often drawn from many times
};

class UniformModel final : public ListModel {
 public:
  UniformModel(Counts example, Groups groups) : example_(std::move(example)), groups_(std::move(groups)) {}

  std::vector<double> estimate(const Counts& seen) override {
    const Counts totals = groups_.totals(example_);
    const Counts gone = groups_.totals(seen);
    const Counts sizes = groups_.totals(Counts(seen.size(), 1));
    std::vector<double> mean;
    for (const std::size_t group : groups_.of_item) {
      const int count = seen[mean.size()];
      mean.push_back(count +
                     (1.0 + count) / (sizes[group] + gone[group]) * std::max(totals[group] - gone[group], 0));
    }
    return mean;
  }
  std::optional<Counts> draw(const Counts& seen, const Counts& current, Random& random) override {
    return draw_from(std::vector<double>(seen.size(), 1), groups_.totals(current), seen, groups_, {}, random);
  }
  double log_odds(const Counts& /*list*/) override { return 0; }

 private:
  Counts example_;
  Groups groups_;
};

}  // namespace

std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, Blur blur,
                                         const Groups& groups, double doubt) {
  return mixture_model(lists, centres_of(lists, blur.blend, groups), blur, groups, doubt);
}

std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, std::vector<Centre> centres,
                                         Blur blur, const Groups& groups, double doubt) {
  return std::make_unique<MixtureModel>(lists, std::move(centres), blur, groups, doubt);
}

std::unique_ptr<ListModel> uniform_model(const Counts& example, const Groups& groups) {
  return std::make_unique<UniformModel>(example, groups);
}

}  // namespace ludex::prior
