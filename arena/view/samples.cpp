#include "arena/view/samples.h"

#include <utility>

namespace ludex::view {

std::vector<Sample> sample_play(const Game& game, const State& start, std::size_t states) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  Random random(0);
  std::vector<Sample> samples;
  try {
    for (State state = start; samples.size() < states;) {
      Position position = machine->inspect(state);
      JointMove moves;
      for (const Choices& choices : position.choices) moves.push_back(choices.moves[choices.draw(random)]);
      State next = position.terminal ? start : machine->advance(state, moves).state;
      samples.push_back({std::exchange(state, std::move(next)), std::move(position), std::move(moves)});
    }
  } catch (const InputError&) {
    if (samples.empty()) samples.push_back({start, {}, {}});
  }
  if (!samples.empty()) samples.back().moves.clear();
  return samples;
}

}  // namespace ludex::view
