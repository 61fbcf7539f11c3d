#include "search/prior/mixture.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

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

// The items in the urn of this list, after the sample has come out of it.
std::vector<double> urn_of(const Counts& list, Blur blur, const Counts& seen) {
  std::vector<double> urn(list.size());
  for (std::size_t item = 0; item < list.size(); ++item)
    urn[item] = blur.sharpness * list[item] + blur.floor + seen[item];
  return urn;
}

std::vector<double> mean_near(const Counts& list, Blur blur, const Counts& seen, const Groups& groups) {
  std::vector<double> mean = urn_of(list, blur, seen);
  const std::vector<double> urns = groups.totals(mean);
  const Counts totals = groups.totals(list);
  const Counts gone = groups.totals(seen);
  for (std::size_t item = 0; item < list.size(); ++item) {
    const std::size_t group = groups.of_item[item];
    mean[item] = seen[item] + mean[item] / urns[group] * std::max(totals[group] - gone[group], 0);
  }
  return mean;
}

std::optional<Counts> draw_near(const Counts& list, Blur blur, Counts seen, const Groups& groups,
                                Random& random) {
  const Counts totals = groups.totals(list);
  const Counts gone = groups.totals(seen);
  for (std::size_t group = 0; group < groups.count; ++group) {
    if (gone[group] > totals[group]) return std::nullopt;
    std::vector<double> urn = urn_of(list, blur, seen);
    for (std::size_t item = 0; item < urn.size(); ++item) urn[item] *= groups.of_item[item] == group ? 1 : 0;
    for (int left = totals[group] - gone[group]; left > 0; --left) {
      const std::size_t item = pick_by_odds(urn, random.fraction());
      ++seen[item];
      ++urn[item];
    }
  }
  return seen;
}

// Lists that are all taken as they stand, or all blurred alike.
class MixtureLayer {
 public:
  MixtureLayer(std::vector<WeightedList> lists, std::optional<Blur> blur, double share, const Groups& groups)
      : lists_(std::move(lists)), blur_(blur), groups_(groups), columns_(groups.of_item.size()) {
    double total = 0;
    for (const WeightedList& list : lists_) total += list.weight;
    std::map<Counts, std::size_t> numbers;
    for (const WeightedList& list : lists_) {
      log_weights_.push_back(std::log(share * list.weight / total));
      const auto [place, is_new] = numbers.try_emplace(groups.totals(list.counts), numbers.size());
      if (is_new) shapes_.push_back(place->first);
      shape_of_.push_back(place->second);
      for (std::size_t item = 0; item < columns_.size(); ++item) columns_[item].push_back(list.counts[item]);
      most_copies_ = std::max(most_copies_, std::ranges::max(list.counts));
    }
  }

  [[nodiscard]] std::size_t size() const { return lists_.size(); }

  // For each list, the logarithm of the probability that it is the one, and gives the sample in some one
  // order.
  void add_log_odds(const Counts& seen, bool is_whole, std::vector<double>& odds) {
    std::vector<double> of_shapes;
    for (const Counts& totals : shapes_)
      of_shapes.push_back(is_whole && size_of(totals) != size_of(seen) ? impossible : by_shape(totals, seen));
    const std::size_t first = odds.size();
    for (std::size_t list = 0; list < size(); ++list)
      odds.push_back(log_weights_[list] + of_shapes[shape_of_[list]]);
    for (std::size_t item = 0; item < seen.size(); ++item) {
      if (seen[item] == 0) continue;
      const std::vector<double>& ways = ways_to_show(seen[item]);
      for (std::size_t list = 0; list < size(); ++list) odds[first + list] += ways[columns_[item][list]];
    }
  }

  [[nodiscard]] std::vector<double> mean(std::size_t list, const Counts& seen) const {
    const Counts& counts = lists_[list].counts;
    return blur_ ? mean_near(counts, *blur_, seen, groups_)
                 : std::vector<double>(counts.begin(), counts.end());
  }

  std::optional<Counts> draw(std::size_t list, const Counts& seen, Random& random) const {
    return blur_ ? draw_near(lists_[list].counts, *blur_, seen, groups_, random) : lists_[list].counts;
  }

 private:
  // The part of those odds that depends only on the list's totals.
  [[nodiscard]] double by_shape(const Counts& totals, const Counts& seen) const {
    if (size_of(seen) > size_of(totals)) return impossible;
    double sum = -log_product(size_of(totals), -1, size_of(seen));
    const Counts gone = groups_.totals(seen);
    for (std::size_t group = 0; blur_ && group < totals.size(); ++group) {
      const auto items = static_cast<double>(std::ranges::count(groups_.of_item, group));
      sum += log_product(totals[group], -1, gone[group]) -
             log_product(blur_->sharpness * totals[group] + blur_->floor * items, 1, gone[group]);
    }
    return sum;
  }

  // The part for one item of which so many were seen, by its count in the list.
  const std::vector<double>& ways_to_show(int seen) {
    std::vector<double>& ways = ways_[seen];
    for (int count = static_cast<int>(ways.size()); count <= most_copies_; ++count) {
      ways.push_back(blur_ ? log_product(blur_->sharpness * count + blur_->floor, 1, seen)
                           : log_product(count, -1, seen));
    }
    return ways;
  }

  std::vector<WeightedList> lists_;
  std::optional<Blur> blur_;
  Groups groups_;
  std::vector<Counts> columns_;  // for each item, its count in each list
  std::vector<double> log_weights_;
  std::vector<Counts> shapes_;  // the different totals that the lists have
  std::vector<std::size_t> shape_of_;
  int most_copies_ = 0;
  std::map<int, std::vector<double>> ways_;
};

class MixtureModel final : public ListModel {
 public:
  MixtureModel(const std::vector<WeightedList>& lists, Blur blur, const Groups& groups, double doubt) {
    constexpr double least_doubt = 0.02;
    // Equal shares cost at most a bit in a whole match, whether or not players copy each other's lists.
    const double share_of_each = (1 - std::max(doubt, least_doubt)) / 2;
    layers_.emplace_back(lists, std::nullopt, share_of_each, groups);
    layers_.emplace_back(lists, blur, share_of_each, groups);
    std::map<Counts, WeightedList> by_totals;
    for (const WeightedList& list : lists)
      by_totals.try_emplace(groups.totals(list.counts), WeightedList{list.counts, 0}).first->second.weight +=
          list.weight;
    std::vector<WeightedList> shapes;
    for (const auto& [totals, list] : by_totals) shapes.push_back(list);
    layers_.emplace_back(std::move(shapes), any_list, 1 - 2 * share_of_each, groups);
  }

  std::vector<double> estimate(const Counts& seen) override {
    if (weigh(seen, false) == impossible) return {seen.begin(), seen.end()};
    std::vector<double> sum(seen.size());
    auto odds = odds_.begin();
    for (const MixtureLayer& layer : layers_) {
      for (std::size_t list = 0; list < layer.size(); ++list, ++odds) {
        if (*odds == 0) continue;
        const std::vector<double> mean = layer.mean(list, seen);
        for (std::size_t item = 0; item < sum.size(); ++item) sum[item] += *odds * mean[item];
      }
    }
    return sum;
  }

  std::optional<Counts> draw(const Counts& seen, const Counts& /*current*/, Random& random) override {
    if (seen != weighed_ && weigh(seen, false) == impossible) return std::nullopt;
    weighed_ = seen;
    std::size_t list = pick_by_odds(odds_, random.fraction());
    auto layer = layers_.begin();
    for (; list >= layer->size(); ++layer) list -= layer->size();
    return layer->draw(list, seen, random);
  }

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
  std::vector<double> odds_;
  Counts weighed_;  // the sample that they are for, since one is often drawn from many times
};

class UniformModel final : public ListModel {
 public:
  UniformModel(Counts example, Groups groups) : example_(std::move(example)), groups_(std::move(groups)) {}

  std::vector<double> estimate(const Counts& seen) override {
    return mean_near(example_, any_list, seen, groups_);
  }
  std::optional<Counts> draw(const Counts& seen, const Counts& current, Random& random) override {
    return draw_near(current, any_list, seen, groups_, random);
  }
  double log_odds(const Counts& /*list*/) override { return 0; }

 private:
  Counts example_;
  Groups groups_;
};

}  // namespace

std::unique_ptr<ListModel> mixture_model(const std::vector<WeightedList>& lists, Blur blur,
                                         const Groups& groups, double doubt) {
  return std::make_unique<MixtureModel>(lists, blur, groups, doubt);
}

std::unique_ptr<ListModel> uniform_model(const Counts& example, const Groups& groups) {
  return std::make_unique<UniformModel>(example, groups);
}

}  // namespace ludex::prior
