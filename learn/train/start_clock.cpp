#include "learn/train/start_clock.h"

#include "learn/train/assessment.h"
#include "learn/train/design/design.h"
#include "learn/train/trainer.h"
#include "search/agent.h"

namespace ludex::train {
namespace {

// Designing a network cannot be cancelled, and takes seconds for a large circuit.
bool is_small_enough(const Game& game) {
  constexpr std::size_t most_gates = 200'000;
  return game.lanes() > 1 && game.get_ready_for({}).value_or(most_gates) < most_gates;
}

// Returns whether it went on to the end.
bool train_until(Trainer& trainer, const Deadline& deadline) {
  constexpr double share_for_a_forecast = 0.1;
  constexpr double fewest_games = 3000;
  const Clock::time_point begun = Clock::now();
  const Seconds allowed = deadline.time - begun;
  for (double share = 0; !deadline.passed(); share = (Clock::now() - begun) / allowed) {
    if (share > share_for_a_forecast && static_cast<double>(trainer.games()) < fewest_games * share)
      return false;
    trainer.run_round(share, deadline);
  }
  return !deadline.stop.stop_requested();
}

}  // namespace

std::optional<net::Network> learn_in_the_start_clock(const Game& game,
                                                     const automatic::Allowance& allowance) try {
  constexpr std::size_t width = 128;
  constexpr double share_for_training = 0.75;
  constexpr double share_for_matches = 0.9;
  // The random games and a second grounding take memory, and so do each thread's weights and games.
  constexpr std::size_t mib_for_all = 256;
  constexpr std::size_t least_mib_for_a_thread = 96;
  const std::size_t spare_mib = allowance.memory_mib - std::min(allowance.memory_mib, mib_for_all);
  const std::size_t threads = std::min(allowance.threads, spare_mib / least_mib_for_a_thread);
  if (threads == 0 || !is_small_enough(game)) return std::nullopt;
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  machine->set_deadline(allowance.deadline);
  const GameSample sample(*machine);
  const auto encoding = design_encoding(*machine, sample, width);
  net::Network network = untrained_network(game.traits(), encoding->interface(), width, allowance.seed);

  AssessmentPlan closing{{}, 0, threads, allowance.seed, {}, spare_mib / threads, allowance.deadline};
  {
    Recipe recipe;
    // A buffer holds up to three times its size while it grows.
    recipe.buffer_mib = std::clamp<std::size_t>(closing.memory_mib / 4, 1, recipe.buffer_mib);
    Trainer trainer(game, sample, encoding, network, recipe, {threads, allowance.seed});
    if (!train_until(trainer, Budget{allowance.deadline}.share(share_for_training).deadline))
      return std::nullopt;
    network = trainer.network();
  }
  closing.time = (allowance.deadline.time - Clock::now()) * share_for_matches;
  const Assessment assessment = assess(game, sample, network, closing, ignore_progress);
  // The match will have far longer moves than these had, and playouts gain more from those.
  if (assessment.score.low <= 50) return std::nullopt;
  network.provenance.search = assessment.search;
  return network;
} catch (const Cancelled&) {
  return std::nullopt;
} catch (const std::bad_alloc&) {
  return std::nullopt;  // the estimate was too low for the limit that `serve` sets
} catch (const InputError&) {
  return std::nullopt;  // the game can still be played
}

}  // namespace ludex::train
