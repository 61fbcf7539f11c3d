#include "ui/scene/samples.h"

#include "search/random_games.h"

namespace ludex::scene {

std::vector<Sample> sample_play(const Game& game, const State& start, std::size_t states,
                                const std::stop_token& stop) {
  constexpr Seconds patience{3};
  const Deadline deadline{Deadline::after(patience).time, stop};
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  machine->set_deadline(deadline);
  Random random(0);
  std::vector<Sample> samples;
  const auto wants_more = [&] { return samples.size() < states && !deadline.passed(); };
  const auto add_match = [&] {
    RandomGames match(*machine, start, 1, random);
    for (; !match.walks().empty() && wants_more(); match.step()) {
      const RandomGames::Walk& walk = match.walks().front();
      samples.push_back({walk.state, walk.position, walk.moves});
    }
    if (match.ended().empty() || !wants_more()) return false;
    samples.push_back({match.ended().front().state, match.ended().front().position, {}});
    return true;
  };
  try {
    while (add_match()) continue;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the samples so far will do
  } catch (const Cancelled&) {   // NOLINT(bugprone-empty-catch)
  }
  if (samples.empty()) return {{start, {}, {}}};
  samples.back().moves.clear();
  return samples;
}

}  // namespace ludex::scene
