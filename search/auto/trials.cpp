#include "search/auto/trials.h"

#include <cmath>

namespace ludex::automatic {
namespace {

// The challenger's wins and losses.
struct Record {
  double wins = 0;
  double losses = 0;

  // In standard deviations of a sign test.
  [[nodiscard]] double lead() const {
    return wins == losses ? 0 : (wins - losses) / std::sqrt(wins + losses);
  }
};

// The challenger's goal less the mean of the other players'.
double play_trial(const Game& game, const AgentSpec& favourite, const AgentSpec& challenger, Role seat,
                  Seconds per_move, const Deadline& deadline, Random& random) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const std::vector<Role> players = game.traits().players();
  std::vector<std::unique_ptr<Agent>> agents(game.role_count());
  for (const Role role : players)
    agents[role] = (role == seat ? challenger : favourite).create({game, role, random.bits()});

  State state = game.initial_state();
  StateInfo position = machine->inspect(state);
  for (; !position.terminal; position = machine->inspect(state)) {
    JointMove moves;
    for (Role role = 0; role < agents.size(); ++role) {
      deadline.check();
      const Choices& choices = position.choices[role];
      const Budget budget{{std::min(Deadline::after(per_move).time, deadline.time), deadline.stop}};
      moves.push_back(agents[role] ? agents[role]->choose({choices.moves, &state}, budget)
                                   : choices.moves[choices.draw(random)]);
    }
    for (const Role role : players) agents[role]->observe({moves[role], {}, moves});
    state = machine->advance(state, moves).state;
  }
  double lead = 0;
  for (const Role role : players) lead += position.goals[seat] - position.goals[role];
  return lead;
}

}  // namespace

std::string winner_of_trials(const Game& game, const Recipes& recipes, const Deadline& deadline,
                             Random& random) {
  constexpr std::size_t games_each = 24;
  constexpr Seconds shortest_telling_move(0.0005);
  constexpr double convincing_lead = 2;
  if (deadline.time == Clock::time_point::max()) return recipes.favourite();
  const std::vector<std::string> challengers = recipes.challengers(deadline.time - Clock::now());
  if (challengers.empty()) return recipes.favourite();
  const std::size_t count = challengers.size();
  const Seconds per_move = (deadline.time - Clock::now()) /
                           (static_cast<double>(games_each * count) * recipes.survey().mean_length);
  if (per_move < shortest_telling_move) return recipes.favourite();

  const std::vector<Role> players = game.traits().players();
  const AgentSpec favourite(recipes.favourite());
  std::vector<Record> records(count);
  for (std::size_t trial = 0; trial < 2 * games_each * count && !deadline.passed(); ++trial) {
    try {
      const double lead = play_trial(game, favourite, AgentSpec(challengers[trial % count]),
                                     players[trial / count % players.size()], per_move, deadline, random);
      records[trial % count].wins += lead > 0 ? 1 : 0;
      records[trial % count].losses += lead < 0 ? 1 : 0;
    } catch (const Cancelled&) {
      break;
    } catch (const RuleFault&) {
      continue;
    }
  }
  const auto best = std::ranges::max_element(records, {}, &Record::lead);
  return best->lead() >= convincing_lead ? challengers[best - records.begin()] : recipes.favourite();
}

}  // namespace ludex::automatic
