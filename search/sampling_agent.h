#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "search/agent.h"
#include "search/eval/nearness.h"

namespace ludex {

// Rewards are on the scale on which a goal of 100 is 1.
struct MoveScore {
  static constexpr float unbounded = 1e9F;

  double samples = 0;
  double reward_sum = 0;
  // What has been proved of the reward.
  float lower = -unbounded;
  float upper = unbounded;
  double mix = 0;  // where the role should mix its moves, in proportion to how often it plays this one
  std::optional<std::size_t> steps_to_win = {};  // if `lower` is a win, the most steps that it takes
  double nearness_sum = 0;                       // over the samples, if all of them were the same win

  [[nodiscard]] double mean() const { return samples > 0 ? reward_sum / samples : -unbounded; }
  void add_samples(const MoveScore& other) {
    samples += other.samples;
    reward_sum += other.reward_sum;
    mix += other.mix;
    nearness_sum += other.nearness_sum;
  }
};

struct Samples {
  std::vector<MoveScore> moves;  // for each legal move; or none, if there was no time even to list them
  // Its moves are left empty. Its value is needed only if it is solved, or the role has no choice.
  SearchReport report;
  std::uint64_t faults = 0;
};

// A Monte Carlo search, for one role.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  virtual Samples search(const State& state, const Budget& budget) = 0;
  // Whether it puts all the seat's threads to work on this budget. Otherwise each thread has a sampler.
  [[nodiscard]] virtual bool uses_all_threads(const Budget& /*budget*/) const { return false; }
  // Whether what it finds in one search can serve in a later one.
  [[nodiscard]] virtual bool remembers() const { return false; }
  virtual void follow(std::span<const Move> /*moves*/) {}
};

enum class FinalChoice : bool { best_mean, most_samples };

struct SamplingPlan {
  FinalChoice choice = FinalChoice::most_samples;
  // If above 1, this many samplers share the budget and vote. Otherwise the samplers' scores are added up.
  std::size_t voters = 1;
  bool rewards_are_goals = true;
};

std::unique_ptr<Agent> make_sampling_agent(
    const Seat& seat, const SamplingPlan& plan,
    const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler);

// For a report. It is empty if there were none.
std::string note_on_faults(std::uint64_t lines);

// The index of the best of these moves, given what has been proved. Of equal wins it takes the nearest, and
// other ties go to `favourite`.
std::size_t best_move(const std::vector<MoveScore>& scores, FinalChoice choice, std::size_t favourite = 0);

}  // namespace ludex
