#include "ui/scene/samples.h"

#include <utility>

#include "interpreter/random_moves.h"

namespace ludex::scene {

std::vector<Sample> sample_play(const Game& game, const State& start, std::size_t states) {
  constexpr Seconds patience{3};
  const Deadline deadline = Deadline::after(patience);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  machine->set_deadline(deadline);
  Random random(0);
  std::vector<Sample> samples = {{start, {}, {}}};
  try {
    for (;;) {
      Sample& last = samples.back();
      last.position = machine->inspect(last.state);
      if (samples.size() >= states || deadline.passed()) return samples;
      JointMove moves = draw_joint_move(last.position.choices, random);
      State next = last.position.terminal ? start : machine->advance(last.state, moves).state;
      last.moves = std::move(moves);
      samples.push_back({std::move(next), {}, {}});
    }
  } catch (const InputError&) {
    return samples;
  } catch (const Cancelled&) {
    return samples;
  }
}

}  // namespace ludex::scene
