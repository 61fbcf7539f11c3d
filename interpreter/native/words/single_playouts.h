#pragma once

#include "interpreter/native/words/word_stepper.h"

namespace ludex::native {

// Plays plain plans one game at a time, which for very few games is quicker than the lanes are.
class SinglePlayouts {
 public:
  // The machine does what the stepper leaves.
  SinglePlayouts(StateMachine& machine, WordStepper& stepper)
      : machine_(machine), stepper_(stepper), moves_(machine.game().role_count()) {}

  PlayoutResults play(States starts, const PlayoutPlan& plan, Random& random, const Deadline& deadline);

 private:
  // Returns the steps, and leaves the ending in end_.
  std::uint32_t play_to_the_end(Random& random, const Deadline& deadline, std::vector<State>* trace);

  StateMachine& machine_;
  WordStepper& stepper_;
  std::array<State, 2> states_;
  JointMove moves_;
  StateInfo end_;
};

}  // namespace ludex::native
