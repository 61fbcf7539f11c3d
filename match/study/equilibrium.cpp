#include "match/study/equilibrium.h"

#include "search/regret/kinds.h"
#include "search/regret/outcome_sampling.h"

namespace ludex {

Equilibrium approach_equilibrium(const Game& game, std::uint64_t iterations, std::uint64_t seed,
                                 const Progress& progress) {
  constexpr std::size_t memory_bytes = std::size_t{1} << 30U;
  constexpr std::uint64_t iterations_between_reports = 1U << 14U;
  if (const std::optional<std::string> reason = regret::objection(game.traits()))
    throw InputError("this game cannot be solved: " + *reason);
  // A game that is too large to measure is refused before the training and not after it.
  regret::check_size(game);

  regret::Strategy strategy(memory_bytes);
  regret::OutcomeSampling sampling(game, {}, strategy, Random(seed));
  for (std::uint64_t done = 0; done < iterations;) {
    progress(static_cast<double>(done) / static_cast<double>(iterations));
    done += sampling.train(game.initial_state(), {},
                           {{}, std::min(iterations - done, iterations_between_reports)});
  }
  Equilibrium found{strategy.size(), regret::appraise(game, strategy, regret::Payoff::goal), {}};
  if (game.traits().keeps_score) found.by_score = regret::appraise(game, strategy, regret::Payoff::score);
  return found;
}

}  // namespace ludex
