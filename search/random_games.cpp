#include "search/random_games.h"

#include "interpreter/random_moves.h"

namespace ludex {

RandomGames::RandomGames(StateMachine& machine, const State& start, std::size_t count, Random& random,
                         Percepts percepts)
    : expander_(machine), random_(random), percepts_(percepts) {
  const StateInfo first = machine.inspect(start);
  for (std::size_t number = 0; number < count; ++number) walks_.push_back({number, start, first});
  go_on();
}

RandomGames::RandomGames(StateMachine& machine, std::vector<Walk> walks, Random& random, Percepts percepts)
    : expander_(machine), random_(random), percepts_(percepts), walks_(std::move(walks)) {
  go_on();
}

void RandomGames::step() {
  expander_.clear();
  for (const Walk& walk : walks_) {
    expander_.from(walk.state.view());
    expander_.add(walk.moves);
  }
  expander_.advance_and_inspect(percepts_);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < walks_.size(); ++index) {
    const StateInfo* position = expander_.position(index);
    if (position == nullptr) continue;
    Walk& walk = walks_[kept++];
    walk.number = walks_[index].number;
    walk.state = expander_.state(index);
    walk.position = *position;
    walk.percepts.resize(percepts_ == Percepts::report ? walk.moves.size() : 0);
    for (Role role = 0; role < walk.percepts.size(); ++role)
      walk.percepts[role] = expander_.percepts(index, role);
  }
  walks_.resize(kept);
  go_on();
}

void RandomGames::go_on() {
  ended_.clear();
  for (Walk& walk : walks_) {
    walk.moves = draw_joint_move(walk.position.choices, random_);
    if (walk.position.terminal) ended_.push_back(walk);
  }
  std::erase_if(walks_, [](const Walk& walk) { return walk.position.terminal; });
}

std::vector<RandomGames::Walk> random_game(StateMachine& machine, const State& start, std::size_t most_steps,
                                           Random& random, Percepts percepts) {
  std::vector<RandomGames::Walk> line;
  RandomGames game(machine, start, 1, random, percepts);
  for (; !game.walks().empty(); game.step()) {
    line.push_back(game.walks().front());
    if (line.size() > most_steps) return line;
  }
  line.insert(line.end(), game.ended().begin(), game.ended().end());
  return line;
}

}  // namespace ludex
