#include "match/study/bench.h"

#include <future>
#include <utility>

namespace ludex {
namespace {

void play_batch(StateMachine& machine, const Setups& setups, std::uint64_t playouts, Random& random,
                BenchResult& result) {
  const Game& game = machine.game();
  // With set-ups, each lane draws its own.
  std::vector<State> starts(setups.empty() ? 1 : std::min<std::uint64_t>(playouts, game.lanes()));
  std::vector<const State*> addresses;
  for (State& start : starts)
    addresses.push_back(&(start = with_setup(game.initial_state(), setups.draw(random))));
  PlayoutPlan plan;
  plan.playouts_per_start = playouts / starts.size();
  const PlayoutResults played = machine.play_out(addresses, plan, random);
  result.steps += played.steps;
  for (std::size_t start = 0; start < starts.size(); ++start) {
    result.playouts += played.finished(start);
    for (Role role = 0; role < game.role_count(); ++role)
      result.goal_sums[role] += played.goal_sum(start, role);
  }
}

BenchResult bench_one_thread(const Game& game, const BenchPlan& plan, Random random,
                             const Progress& progress) {
  // Lanes idle at the end of a call, so calls should be long; but the last one runs past the time.
  const Seconds long_enough = std::min(plan.duration / 10, Seconds(0.25));
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const bool all_lanes = plan.lanes.value_or(game.lanes()) >= game.lanes();
  std::uint64_t playouts = all_lanes ? game.lanes() : *plan.lanes;

  BenchResult result;
  result.goal_sums.resize(game.role_count());
  const Clock::time_point start = Clock::now();
  while (result.elapsed < plan.duration) {
    play_batch(*machine, plan.setups, playouts, random, result);
    const Seconds before = std::exchange(result.elapsed, Clock::now() - start);
    if (all_lanes && result.elapsed - before < long_enough) playouts *= 2;
    progress(result.elapsed / plan.duration);
  }
  return result;
}

}  // namespace

BenchResult bench(const Game& game, const BenchPlan& plan, const Progress& progress) {
  Random seeds(plan.seed);
  const Clock::time_point start = Clock::now();
  std::vector<std::future<BenchResult>> others;
  while (others.size() + 1 < plan.threads) {
    others.push_back(std::async(std::launch::async, bench_one_thread, std::cref(game), std::cref(plan),
                                seeds.fork(), ignore_progress));
  }
  BenchResult total = bench_one_thread(game, plan, seeds.fork(), progress);
  for (std::future<BenchResult>& other : others) {
    const BenchResult part = other.get();
    total.playouts += part.playouts;
    total.steps += part.steps;
    for (Role role = 0; role < game.role_count(); ++role) total.goal_sums[role] += part.goal_sums[role];
  }
  total.elapsed = Clock::now() - start;
  return total;
}

}  // namespace ludex
