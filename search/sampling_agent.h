#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "search/agent.h"

namespace ludex {

struct MoveScore {
  double samples = 0;
  double reward_sum = 0;                       // of rewards from 0 to 1
  std::optional<float> proved = std::nullopt;  // the exact reward

  [[nodiscard]] double mean() const { return samples > 0 ? reward_sum / samples : -1; }
};

// One thread's Monte Carlo search, for one role.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  // A score for each of the role's legal moves, in order; or none, if there was no time even to list them.
  virtual std::vector<MoveScore> search(const State& state, const Budget& budget) = 0;
  // Whether what it finds in one search can serve in a later one.
  [[nodiscard]] virtual bool remembers() const { return false; }
  virtual void follow(std::span<const Move> /*moves*/) {}
};

enum class FinalChoice : bool { best_mean, most_samples };

// An agent that runs an independent sampler on each of its threads, and adds up their scores.
std::unique_ptr<Agent> make_sampling_agent(
    const Seat& seat, FinalChoice choice,
    const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler);

}  // namespace ludex
