#include "search/prior/prior.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "search/prior/log_loss.h"

namespace ludex::prior {
namespace {

// Each draw from a mixture weighs all its lists.
constexpr std::size_t most_lists = 4000;
// A model acts as if its sample also had this many lists that stand for all lists alike.
constexpr double uniform_lists = 2;

Moments moments_of(const std::vector<WeightedList>& lists) {
  const std::size_t items = lists.front().counts.size();
  Moments moments{std::vector<double>(items), Matrix(items, std::vector<double>(items))};
  double total = 0;
  for (const auto& [counts, weight] : lists) {
    total += weight;
    const Centre held = centre_of(counts);
    for (const auto& [row, copies] : held) {
      moments.mean[row] += weight * copies;
      for (const auto& [column, others] : held) moments.covariance[row][column] += weight * (copies * others);
    }
  }
  for (double& mean : moments.mean) mean /= total;
  for (std::size_t row = 0; row < items; ++row) {
    for (std::size_t column = 0; column < items; ++column) {
      double& entry = moments.covariance[row][column];
      entry = entry / total - moments.mean[row] * moments.mean[column];
    }
  }
  return moments;
}

// Those of a mixture, with this share for lists that split each group's total uniformly at random.
Moments with_doubt(const Moments& fitted, double doubt, const Groups& groups) {
  const std::vector<double> totals = groups.totals(fitted.mean);
  const std::vector<double> sizes = groups.totals(std::vector<double>(fitted.mean.size(), 1));
  const auto offset_of = [&](std::size_t item) {
    return totals[groups.of_item[item]] / sizes[groups.of_item[item]] - fitted.mean[item];
  };
  Moments moments = fitted;
  for (std::size_t row = 0; row < fitted.mean.size(); ++row) {
    const double total = totals[groups.of_item[row]];
    const double size = sizes[groups.of_item[row]];
    const double spread = total * (total + size) / (size * size * (size + 1));
    moments.mean[row] += doubt * offset_of(row);
    for (std::size_t column = 0; column < fitted.mean.size(); ++column) {
      const double uniform = groups.of_item[row] != groups.of_item[column] ? 0
                             : row == column                               ? spread * (size - 1)
                                                                           : -spread;
      moments.covariance[row][column] =
          (1 - doubt) * (fitted.covariance[row][column] + doubt * offset_of(row) * offset_of(column)) +
          doubt * uniform;
    }
  }
  return moments;
}

std::vector<WeightedList> united(const std::vector<WeightedList>& lists) {
  std::map<Counts, double> weights;
  for (const auto& [counts, weight] : lists) weights[counts] += weight;
  std::vector<WeightedList> different;
  for (const auto& [counts, weight] : weights) different.push_back({counts, weight});
  return different;
}

// By systematic resampling, which keeps every common list.
std::vector<WeightedList> thinned(std::vector<WeightedList> lists, Random& random) {
  if (lists.size() <= most_lists) return lists;
  shuffle(lists, random);
  double total = 0;
  for (const WeightedList& list : lists) total += list.weight;
  double position = random.fraction();
  for (WeightedList& list : lists) {
    const double start = position;
    position += list.weight / total * most_lists;
    list.weight = std::floor(position) - std::floor(start);
  }
  std::erase_if(lists, [](const WeightedList& list) { return list.weight == 0; });
  return lists;
}

std::vector<Blur> blurs_to_try(std::size_t items) {
  std::vector<Blur> blurs;
  for (const double blend : {0.0, 0.5}) {
    for (const double sharpness : {0.25, 1.0, 4.0, 16.0}) {
      for (const double floor : {0.02, 0.1, 0.5, 1.0})
        blurs.push_back({sharpness, floor * thinning_for(items), blend});
    }
  }
  return blurs;
}

// By the log-loss after up to half of a list has been seen. Only lists that the mixture lacks say anything of
// the blur, so the folds are of different lists.
Blur best_blur(std::vector<WeightedList> lists, const Groups& groups, Random& random) {
  constexpr std::size_t folds = 5;
  constexpr std::size_t enough_trials = 400;
  if (lists.size() < folds) return {Blur().sharpness, Blur().floor * thinning_for(groups.of_item.size())};
  shuffle(lists, random);
  const std::vector<Blur> blurs = blurs_to_try(groups.of_item.size());
  const std::size_t samples = std::max<std::size_t>(enough_trials / lists.size(), 1);
  std::vector<double> losses(blurs.size());
  for (std::size_t fold = 0, tried = 0; fold < folds && tried < enough_trials; ++fold) {
    std::vector<WeightedList> training;
    std::vector<std::pair<const Counts*, Counts>> trials;
    for (std::size_t index = 0; index < lists.size(); ++index) {
      if (index % folds != fold) training.push_back(lists[index]);
      const Counts& list = lists[index].counts;
      const int half = size_of(list) / 2;
      for (std::size_t sample = 0;
           index % folds == fold && half > 0 && sample < samples && tried++ < enough_trials; ++sample)
        trials.emplace_back(&list, sample_of(list, 1 + static_cast<int>(random.below(half)), random));
    }
    std::map<double, std::vector<Centre>> centres;
    for (std::size_t index = 0; index < blurs.size(); ++index) {
      const Blur blur = blurs[index];
      if (!centres.contains(blur.blend)) centres[blur.blend] = centres_of(training, blur.blend, groups);
      const std::unique_ptr<ListModel> model = mixture_model(training, centres[blur.blend], blur, groups);
      for (const auto& [list, seen] : trials) losses[index] += loss_of(*model, *list, seen, groups);
    }
  }
  return blurs[std::ranges::min_element(losses) - losses.begin()];
}

}  // namespace

Prior prior_of(const std::vector<WeightedList>& lists, Random& random) {
  const std::vector<WeightedList> different = united(lists);
  return {moments_of(different), thinned(different, random)};
}

Prior fit(const std::vector<Counts>& lists, const Groups& groups, Random& random) {
  std::vector<WeightedList> weighted;
  for (const Counts& list : lists) weighted.push_back({list});
  Prior prior = prior_of(weighted, random);
  prior.sample = lists.size();
  prior.blur = best_blur(prior.lists, groups, random);
  return prior;
}

std::unique_ptr<ListModel> model_of(const Prior* prior, const ListSpace& space) {
  constexpr double rounding = 0.25;
  const Groups& groups = space.groups();
  if (prior == nullptr) return uniform_model(space.example(), groups);
  const std::vector<double> totals = groups.totals(prior->moments.mean);
  const Counts needed = groups.totals(space.example());
  const auto is_close = [](double total, int size) { return std::abs(total - size) < rounding; };
  if (space.has_fixed_totals() && !std::ranges::equal(totals, needed, is_close)) {
    throw InputError(
        fmt::format("{}: this prior is for other rules or parameters: its lists have {:.4g} items, and this "
                    "game's must have {}",
                    prior->origin, fmt::join(totals, " + "), fmt::join(needed, " + ")));
  }
  const double doubt =
      prior->sample > 0 ? uniform_lists / (static_cast<double>(prior->sample) + uniform_lists) : 0;
  return prior->lists.empty() ? covariance_model(with_doubt(prior->moments, doubt, groups), groups)
                              : mixture_model(prior->lists, prior->blur, groups, doubt);
}

ListSampler::ListSampler(ListSpace space, const Prior* prior)
    : space_(std::move(space)),
      model_(model_of(prior, space_)),
      walks_(prior == nullptr && !space_.has_fixed_totals()),
      latest_(space_.example()) {
  constexpr int draws = 16;
  if (prior == nullptr || prior->lists.empty()) return;
  // Lists as they stand are about half of the draws.
  const double without_caps = share_of_valid_draws(draws);
  if (without_caps > 0.8) return;
  model_->cap_draws(true);
  model_->cap_draws(share_of_valid_draws(draws) > std::max(without_caps, 0.9));
}

double ListSampler::share_of_valid_draws(int draws) {
  Random random(1);
  double valid = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const std::optional<Counts> list = model_->draw(Counts(latest_.size()), space_.example(), random);
    valid += list && space_.allows(*list) ? 1 : 0;
  }
  return valid / draws;
}

Counts ListSampler::draw(Random& random) {
  std::optional<Counts> drawn = draw_given(Counts(latest_.size()), latest_, random);
  if (drawn) latest_ = *drawn;
  if (!drawn || walks_) walk(random);
  return latest_;
}

std::optional<Counts> ListSampler::draw_given(const Counts& seen, const Counts& current, Random& random) {
  constexpr int most_tries = 16;
  for (int tries = 0; tries < most_tries; ++tries) {
    std::optional<Counts> list = model_->draw(seen, current, random);
    if (!list || *list == current || space_.allows(*list)) return list;
  }
  return std::nullopt;
}

// Metropolis steps, which need only that the limits let some neighbours through.
void ListSampler::walk(Random& random) {
  constexpr std::size_t steps_per_item = 4;
  for (std::size_t step = 0; step < steps_per_item * latest_.size(); ++step) {
    std::optional<Counts> next = space_.neighbour(latest_, random);
    if (next && random.fraction() < std::exp(model_->log_odds(*next) - model_->log_odds(latest_)))
      latest_ = std::move(*next);
  }
}

}  // namespace ludex::prior
