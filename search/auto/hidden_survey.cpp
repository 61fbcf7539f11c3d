#include "search/auto/hidden_survey.h"

#include <deque>
#include <set>

#include "search/belief/belief.h"

namespace ludex::automatic {
namespace {

constexpr std::size_t most_steps = 100;

JointMove random_step(const StateInfo& position, Random& random) {
  JointMove moves;
  for (const Choices& choices : position.choices) moves.push_back(choices.moves[choices.draw(random)]);
  return moves;
}

// Knuth's estimate: the mean, over random games, of one over the probability of that game.
std::optional<double> histories_of_a_small_duel(StateMachine& machine, Random& random) {
  constexpr int games = 200;
  constexpr double too_many = 1e8;
  const std::vector<Role> players = machine.game().traits().players();
  if (players.size() != 2) return std::nullopt;
  double mean = 0;
  std::set<int> sums;
  for (int game = 0; game < games; ++game) {
    State state = machine.game().initial_state();
    StateInfo position = machine.inspect(state);
    double histories = 1;
    for (std::size_t step = 0; !position.terminal; ++step) {
      const JointMove moves = random_step(position, random);
      for (Role role = 0; role < moves.size(); ++role)
        histories /= belief::probability_of(position.choices[role],
                                            belief::index_of(moves[role], position.choices[role]));
      if (histories > too_many || step == most_steps) return std::nullopt;
      state = machine.advance(state, moves).state;
      position = machine.inspect(state);
    }
    mean += histories / games;
    sums.insert(position.goals[players[0]] + position.goals[players[1]]);
  }
  // Goals are rounded.
  return *sums.rbegin() - *sums.begin() <= 1 ? std::optional(mean) : std::nullopt;
}

bool hides_nothing_in_a_game(StateMachine& machine, Random& random) {
  constexpr belief::BeliefSize few_states{1, 64, 0};
  const Game& game = machine.game();
  const std::vector<Role> players = game.traits().players();
  std::deque<belief::Belief> beliefs;
  for (const Role role : players) beliefs.emplace_back(Seat{game, role}, few_states);
  State state = game.initial_state();
  StateInfo position = machine.inspect(state);
  for (std::size_t step = 0; !position.terminal && step < most_steps; ++step) {
    for (std::size_t player = 0; player < players.size(); ++player) {
      belief::Belief& belief = beliefs[player];
      if (!belief.catch_up({{}, 0}) || !belief.is_exact()) return false;
      if (position.choices[players[player]].moves.size() > 1 && belief.particles().size() > 1) return false;
    }
    const JointMove moves = random_step(position, random);
    Successor next = machine.advance(state, moves, Percepts::report);
    for (std::size_t player = 0; player < players.size(); ++player)
      beliefs[player].observe({moves[players[player]], next.percepts[players[player]]});
    state = std::move(next.state);
    position = machine.inspect(state);
  }
  return true;
}

}  // namespace

HiddenSurvey survey_hidden(const Game& game) {
  constexpr int games_to_follow = 3;
  if (!game.traits().setup_facts.empty()) return {};
  // With one seed, a game always gets the same agents.
  Random random(1);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  try {
    HiddenSurvey survey{histories_of_a_small_duel(*machine, random), true};
    for (int followed = 0; followed < games_to_follow && survey.hides_nothing; ++followed)
      survey.hides_nothing = hides_nothing_in_a_game(*machine, random);
    return survey;
  } catch (const RuleFault&) {
    return {};
  }
}

}  // namespace ludex::automatic
