#include "arena/history.h"

#include "arena/moves_file.h"

namespace ludex {

MatchHistory::MatchHistory(const Game& played, const gdl::Source& source, const Setups& setups)
    : game(played) {
  const auto visit = [&](const ReplayStep& step) {
    if (step.number == 0)
      std::ranges::set_intersection(step.state.facts(), game.traits().setup_facts, std::back_inserter(setup));
    if (step.moves != nullptr) {
      moves.push_back(*step.moves);
      percepts.push_back(step.successor->percepts);
    } else {
      last = step.state;
      position = step.position;
    }
  };
  replay(*game.make_machine(), source, visit, setups);
}

Observation MatchHistory::observation(std::size_t step, Role role) const {
  if (game.traits().hidden_information) return {moves[step][role], percepts[step][role], {}};
  return {moves[step][role], {}, moves[step]};
}

}  // namespace ludex
