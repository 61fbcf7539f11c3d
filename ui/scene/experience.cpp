#include "ui/scene/experience.h"

#include "match/seats.h"

namespace ludex::scene {

Experience experience_of(const MatchHistory& history, Role role, std::size_t steps) {
  Experience experience{role, own_part(history.setup, history.game, role), {}};
  for (std::size_t step = 0; step < steps; ++step)
    experience.steps.push_back(history.observation(step, role));
  return experience;
}

}  // namespace ludex::scene
