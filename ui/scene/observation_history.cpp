#include "ui/scene/observation_history.h"

#include "match/seats.h"

namespace ludex::scene {

ObservationHistory observations_of(const MatchHistory& history, Role role, std::size_t steps) {
  ObservationHistory observations{role, own_part(history.setup, history.game, role), {}};
  for (std::size_t step = 0; step < steps; ++step)
    observations.steps.push_back(history.observation(step, role));
  return observations;
}

}  // namespace ludex::scene
