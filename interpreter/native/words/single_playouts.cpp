#include "interpreter/native/words/single_playouts.h"

#include "interpreter/faults.h"
#include "interpreter/random_moves.h"

namespace ludex::native {

std::uint32_t SinglePlayouts::play_to_the_end(Random& random, const Deadline& deadline,
                                              std::vector<State>* trace) {
  constexpr std::uint32_t steps_between_checks = 64;
  for (std::uint32_t steps = 0;; ++steps) {
    const State& state = states_[steps % 2];
    State& next = states_[1 - steps % 2];
    if (steps % steps_between_checks == 0) deadline.check();
    if (trace != nullptr) trace->push_back(state);
    if (!stepper_.draw_moves(state, random, moves_)) {
      machine_.inspect_into(state, end_);
      if (end_.terminal) return steps;
      moves_ = draw_joint_move(end_.choices, random);
    }
    if (steps == limits::match_steps) throw faults::endless(machine_.game());
    if (!stepper_.advance(state, moves_, next)) machine_.advance_into(state, moves_, next);
  }
}

PlayoutResults SinglePlayouts::play(States starts, const PlayoutPlan& plan, Random& random,
                                    const Deadline& deadline) {
  PlayoutResults results(starts.size(), moves_.size(), plan);
  for (std::uint64_t playout = 0; playout < starts.size() * plan.playouts_per_start; ++playout) {
    const std::size_t start = playout / plan.playouts_per_start;
    states_[0] = *starts[start];
    try {
      const std::uint32_t steps =
          play_to_the_end(random, deadline, playout == plan.traced ? &results.trace : nullptr);
      results.steps += steps;
      results.add_ending(start, playout, steps, end_);
    } catch (const RuleFault&) {
      if (!plan.tolerant) throw;
      ++results.faults;
    }
  }
  return results;
}

}  // namespace ludex::native
