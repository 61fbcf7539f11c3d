#pragma once

#include "search/prior/prior.h"

namespace ludex::prior {

// In nats for each unseen item.
struct LogLoss {
  double mean = 0;
  double gain = 0;        // how much lower it is than without a prior
  double gain_error = 0;  // the standard error of that, over the lists
};

struct LossRow {
  int shown = 0;
  std::size_t lists = 0;  // that are longer than that
  double without_a_prior = 0;
  LogLoss covariance = {};
  std::optional<LogLoss> mixture = {};
};

// So many of the list's items, at random.
Counts sample_of(Counts list, int size, Random& random);
// Of the kind of an unseen item of the list, by the odds that the model's draws give it.
double loss_of(ListModel& model, const Counts& list, const Counts& seen, const Groups& groups);

// How well each model tells the kind of an unseen item of these lists, once it is shown 1, 3 or 10 of their
// items at random. `uniform` is a sampler with no prior.
std::vector<LossRow> log_losses(const Prior& prior, ListSampler& uniform, const std::vector<Counts>& lists,
                                Random& random);

}  // namespace ludex::prior
