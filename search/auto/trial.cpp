#include "search/auto/trial.h"

#include "search/setup_parts.h"

namespace ludex::automatic {

std::optional<std::vector<int>> play_trial(const Game& game, const QuickGame& trial, std::size_t most_steps,
                                           const Deadline& deadline) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const std::vector<Role> players = game.traits().players();
  Random random(trial.seed);
  std::vector<std::unique_ptr<Agent>> agents(game.role_count());
  State state = trial.start != nullptr ? *trial.start : game.initial_state();
  for (const Role role : players) {
    agents[role] = trial.agents[role]->create(
        {game, role, random.bits(), 1, own_part(setup_in(game, state), game, role)});
  }

  const bool hides = game.traits().hidden_information;
  std::size_t choices_made = 0;
  for (std::size_t step = 0; step < most_steps; ++step) {
    const StateInfo position = machine->inspect(state);
    if (position.terminal) return position.goals;
    JointMove moves;
    for (Role role = 0; role < agents.size(); ++role) {
      deadline.check();
      const Choices& choices = position.choices[role];
      if (choices.moves.size() == 1) {
        moves.push_back(choices.moves.front());
      } else if (!agents[role] || choices_made++ < trial.random_choices) {
        moves.push_back(choices.moves[choices.draw(random)]);
      } else {
        Budget budget{deadline, trial.iterations};
        if (trial.per_move)
          budget.deadline.time = std::min(Deadline::after(*trial.per_move).time, deadline.time);
        moves.push_back(agents[role]->choose({choices.moves, hides ? nullptr : &state}, budget));
      }
    }
    Successor next = machine->advance(state, moves, hides ? Percepts::report : Percepts::skip);
    for (const Role role : players)
      agents[role]->observe(observation_of(game.traits(), role, moves, next.percepts));
    state = std::move(next.state);
  }
  return std::nullopt;
}

}  // namespace ludex::automatic
