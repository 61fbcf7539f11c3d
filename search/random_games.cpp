#include "search/random_games.h"

namespace ludex {

RandomGames::RandomGames(StateMachine& machine, std::size_t count, Random& random)
    : expander_(machine), random_(random) {
  const State& start = machine.game().initial_state();
  const StateInfo first = machine.inspect(start);
  for (std::size_t number = 0; number < count && !first.terminal; ++number)
    walks_.push_back({number, start, first, {}});
  draw_moves();
}

void RandomGames::step() {
  expander_.clear();
  for (const Walk& walk : walks_) {
    expander_.from(walk.state.facts());
    expander_.add(walk.moves);
  }
  expander_.advance_and_inspect();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < walks_.size(); ++index) {
    const StateInfo* position = expander_.position(index);
    if (position == nullptr || position->terminal) continue;
    walks_[kept].number = walks_[index].number;
    walks_[kept].state = expander_.state(index);
    walks_[kept++].position = *position;
  }
  walks_.resize(kept);
  draw_moves();
}

void RandomGames::draw_moves() {
  for (Walk& walk : walks_) {
    walk.moves.clear();
    for (const Choices& choices : walk.position.choices)
      walk.moves.push_back(choices.moves[choices.draw(random_)]);
  }
}

}  // namespace ludex
