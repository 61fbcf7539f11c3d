#include "search/auto/challenge.h"

#include <cmath>

#include "base/limits.h"
#include "search/auto/trial.h"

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

// The sum of its leads over the other players.
int lead_of_challenger(const Game& game, const AgentSpec& favourite, const AgentSpec& challenger, Role seat,
                       Seconds per_move, const Deadline& deadline, Random& random) {
  QuickGame trial{std::vector(game.role_count(), &favourite), per_move};
  trial.agents[seat] = &challenger;
  trial.seed = random.bits();
  const std::optional<std::vector<int>> goals = play_trial(game, trial, limits::match_steps, deadline);
  if (!goals) return 0;
  int lead = 0;
  for (const Role role : game.traits().players()) lead += (*goals)[seat] - (*goals)[role];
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
      const int lead =
          lead_of_challenger(game, favourite, AgentSpec(challengers[trial % count]),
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
