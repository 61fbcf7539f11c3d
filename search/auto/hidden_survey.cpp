#include "search/auto/hidden_survey.h"

#include "search/belief/belief.h"
#include "search/random_games.h"

namespace ludex::automatic {
namespace {

constexpr std::size_t most_steps = 100;

bool always_knows_the_state(const Game& game, Role role, std::span<const RandomGames::Walk> line) {
  constexpr belief::BeliefSize few_states{1, 64};
  belief::Belief belief({game, role}, few_states);
  for (std::size_t step = 0; step < line.size() && !line[step].position.terminal; ++step) {
    if (step > 0)
      belief.observe(observation_of(game.traits(), role, line[step - 1].moves, line[step].percepts));
    if (!belief.catch_up({{}, 0}) || !belief.is_exact()) return false;
    if (line[step].position.choices[role].moves.size() > 1 && belief.particles().size() > 1) return false;
  }
  return true;
}

bool hides_nothing_in_a_game(StateMachine& machine, Random& random) {
  const Game& game = machine.game();
  const auto line = random_game(machine, game.initial_state(), most_steps, random, Percepts::report);
  return std::ranges::all_of(game.traits().players(),
                             [&](Role role) { return always_knows_the_state(game, role, line); });
}

}  // namespace

HiddenSurvey survey_hidden(const Game& game) {
  constexpr int games_to_follow = 3;
  if (!game.traits().setup_facts.empty()) return {};
  // With one seed, a game always gets the same agents.
  Random random(1);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  try {
    HiddenSurvey survey{true};
    for (int followed = 0; followed < games_to_follow && survey.hides_nothing; ++followed)
      survey.hides_nothing = hides_nothing_in_a_game(*machine, random);
    return survey;
  } catch (const RuleFault&) {
    return {};
  }
}

}  // namespace ludex::automatic
