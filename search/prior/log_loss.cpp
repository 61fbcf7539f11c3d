#include "search/prior/log_loss.h"

#include <cmath>

#include "search/odds.h"

namespace ludex::prior {
namespace {

constexpr std::size_t samples_in_all = 2000;

// Where the limits are on more than the groups' totals, and many lists break them, the uniform model knows
// less than an agent without a prior does. A large sample of the valid lists then takes its place.
std::unique_ptr<ListModel> baseline(ListSampler& uniform, Random& random) {
  constexpr double enough_valid = 0.95;
  constexpr std::size_t sample = 2000;
  ListSpace& space = uniform.space();
  if (space.has_fixed_totals() && uniform.share_of_valid_draws(200) >= enough_valid)
    return model_of(nullptr, space);
  std::vector<WeightedList> lists;
  while (lists.size() < sample) lists.push_back({uniform.draw(random)});
  const Prior of_all_lists = prior_of(lists, random);
  return model_of(&of_all_lists, space);
}

// Both have a loss for each list.
LogLoss compare(const std::vector<double>& losses, const std::vector<double>& without) {
  const auto lists = static_cast<double>(losses.size());
  LogLoss result;
  double squares = 0;
  for (std::size_t list = 0; list < losses.size(); ++list) {
    const double gain = without[list] - losses[list];
    result.mean += losses[list] / lists;
    result.gain += gain / lists;
    squares += gain * gain / lists;
  }
  result.gain_error =
      std::sqrt(std::max(squares - result.gain * result.gain, 0.0) / std::max(lists - 1, 1.0));
  return result;
}

}  // namespace

Counts sample_of(Counts list, int size, Random& random) {
  Counts seen(list.size());
  for (; size > 0; --size) {
    const std::size_t item = pick_by_odds(list, random.fraction());
    --list[item];
    ++seen[item];
  }
  return seen;
}

double loss_of(ListModel& model, const Counts& list, const Counts& seen, const Groups& groups) {
  // Against rounding, and for a list with totals that no model knows.
  constexpr double next_to_none = 1e-6;
  const double least_unseen = std::max(model.least_unseen(), next_to_none);
  std::vector<double> unseen = model.estimate(seen);
  for (std::size_t item = 0; item < list.size(); ++item) unseen[item] -= seen[item];
  std::vector<double> room = groups.totals(unseen);
  for (double& items : room) items = std::max(items, least_unseen);
  for (double& weight : unseen) weight = std::max(weight, least_unseen);
  const std::vector<double> weights = groups.totals(unseen);
  const double all = std::accumulate(room.begin(), room.end(), 0.0);
  double loss = 0;
  for (std::size_t item = 0; item < list.size(); ++item) {
    const std::size_t group = groups.of_item[item];
    loss -= (list[item] - seen[item]) * std::log(unseen[item] / weights[group] * room[group] / all);
  }
  return loss / (size_of(list) - size_of(seen));
}

std::vector<LossRow> log_losses(const Prior& prior, ListSampler& uniform, const std::vector<Counts>& lists,
                                Random& random) {
  if (lists.empty()) return {};
  const Groups& groups = uniform.space().groups();
  std::vector<std::unique_ptr<ListModel>> models;
  models.push_back(baseline(uniform, random));
  Prior without_lists = prior;
  without_lists.lists.clear();
  models.push_back(model_of(&without_lists, uniform.space()));
  if (!prior.lists.empty()) models.push_back(model_of(&prior, uniform.space()));

  const std::size_t samples = (samples_in_all + lists.size() - 1) / lists.size();
  std::vector<LossRow> rows;
  for (const int shown : {1, 3, 10}) {
    std::vector<std::vector<double>> losses(models.size());
    for (const Counts& list : std::span(lists).first(std::min(lists.size(), samples_in_all))) {
      if (size_of(list) <= shown) continue;
      for (std::vector<double>& of_a_model : losses) of_a_model.push_back(0);
      for (std::size_t sample = 0; sample < samples; ++sample) {
        const Counts seen = sample_of(list, shown, random);
        for (std::size_t model = 0; model < models.size(); ++model)
          losses[model].back() += loss_of(*models[model], list, seen, groups) / static_cast<double>(samples);
      }
    }
    if (losses[0].empty()) continue;
    rows.push_back(
        {shown, losses[0].size(), compare(losses[0], losses[0]).mean, compare(losses[1], losses[0])});
    if (!prior.lists.empty()) rows.back().mixture = compare(losses[2], losses[0]);
  }
  return rows;
}

}  // namespace ludex::prior
