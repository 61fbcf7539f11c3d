#include "search/auto/trial.h"

namespace ludex::automatic {

std::optional<std::vector<int>> play_trial(const Game& game, const QuickGame& trial, std::size_t most_steps,
                                           const Deadline& deadline) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const std::vector<Role> players = game.traits().players();
  Random random(trial.seed);
  std::vector<std::unique_ptr<Agent>> agents(game.role_count());
  for (const Role role : players) agents[role] = trial.agents[role]->create({game, role, random.bits()});

  State state = game.initial_state();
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
        moves.push_back(agents[role]->choose({choices.moves, &state}, budget));
      }
    }
    for (const Role role : players) agents[role]->observe({moves[role], {}, moves});
    state = machine->advance(state, moves).state;
  }
  return std::nullopt;
}

}  // namespace ludex::automatic
