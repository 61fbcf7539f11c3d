#include "learn/train/design/game_sample.h"

#include <cmath>
#include <unordered_set>

#include "search/belief/setup_space.h"
#include "search/setup_parts.h"

namespace ludex::train {
namespace {

// A role's list is replaced now and then by a random one, as the beliefs of another role would draw it.
std::vector<Setup> draw_setups(const Game& game, const Setups& given) {
  constexpr std::size_t count = 1024;
  constexpr double share_at_random = 0.25;
  Random random(1);
  std::vector<Setup> setups(count);
  const std::vector<Role> roles = prior::roles_with_lists(game.traits());
  for (std::size_t index = 0; index < roles.size(); ++index) {
    const Role other = roles[(index + 1) % roles.size()];
    belief::SetupSpace guesses({game, other, 0, 1, own_part(given.first(), game, other)}, nullptr, random);
    const std::vector<Setup>& lists = given.options_of(game.traits().roles[roles[index]]);
    for (Setup& setup : setups) {
      const bool is_random = !guesses.is_known() && random.fraction() < share_at_random;
      std::ranges::copy(
          is_random ? own_part(setup_in(game, guesses.start_with(*guesses.draw())), game, roles[index])
                    : lists[random.below(lists.size())],
          std::back_inserter(setup));
    }
  }
  return setups;
}

std::vector<GameSample::Visit> draw_starts(StateMachine& machine, const Setups& given) {
  const Game& game = machine.game();
  if (game.traits().setup_facts.empty())
    return {{0, game.initial_state(), machine.inspect(game.initial_state())}};
  std::vector<GameSample::Visit> starts;
  for (const Setup& setup : draw_setups(game, given.empty() ? Setups(game.traits().program, {}) : given)) {
    const State state = with_setup(game.initial_state(), setup);
    try {
      if (const StateInfo position = machine.inspect(state); !position.terminal)
        starts.push_back({starts.size(), state, position});
    } catch (const RuleFault&) {
      continue;  // nobody need ever bring such a list
    }
  }
  if (starts.empty()) throw InputError("no game can start from these set-ups, so there is nothing to learn");
  return starts;
}

std::vector<std::vector<GameSample::Visit>> play_at_random(StateMachine& machine,
                                                           std::span<const GameSample::Visit> starts) {
  constexpr std::size_t most_steps = 1000;
  std::vector<std::vector<GameSample::Visit>> games(machine.game().lanes() > 1 ? 96 : 24);
  std::vector<GameSample::Visit> first;
  for (std::size_t number = 0; number < games.size(); ++number)
    first.emplace_back(starts[number % starts.size()]).number = number;
  Random random(1);
  RandomGames playing(machine, std::move(first), random,
                      machine.game().traits().hidden_information ? Percepts::report : Percepts::skip);
  for (std::size_t step = 0;; ++step, playing.step()) {
    for (const GameSample::Visit& visit : playing.walks()) games[visit.number].push_back(visit);
    for (const GameSample::Visit& visit : playing.ended()) games[visit.number].push_back(visit);
    if (playing.walks().empty() || step == most_steps) return games;
  }
}

std::optional<double> usual_lead_in(const GameSample& sample, const std::vector<Role>& players) {
  double squares = 0;
  double gaps = 0;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    const std::vector<int>& goals = line.back().position.goals;
    for (std::size_t seat = 1; !goals.empty() && seat < players.size(); ++seat, ++gaps)
      squares += std::pow(goals[players[seat]] - goals[players[seat - 1]], 2);
  }
  return squares > 0 ? std::optional(std::sqrt(squares / gaps)) : std::nullopt;
}

// For each role, the moves that only the first two choices of a game had, if they are few.
std::vector<std::vector<Move>> opening_moves(const Game& game, const GameSample& sample) {
  constexpr std::size_t opening = 2;
  constexpr std::size_t times_as_many = 10;
  if (sample.mean_choices < times_as_many * opening || !game.traits().vocabulary) return {};
  std::unordered_set<Move> early, late;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    std::size_t choices = 0;
    for (const GameSample::Visit& visit : line) {
      for (Role role = 0; role < visit.position.choices.size(); ++role) {
        const std::vector<Move>& moves = visit.position.choices[role].moves;
        (choices < opening && !game.is_chance(role) ? early : late).insert(moves.begin(), moves.end());
      }
      choices += choosing_players(game, visit.position).size();
    }
  }
  std::erase_if(early, [&](Move move) { return late.contains(move); });
  if (early.size() * times_as_many > late.size()) return {};
  std::vector<std::vector<Move>> found(game.role_count());
  for (Role role = 0; role < found.size(); ++role) {
    std::ranges::copy_if(game.traits().vocabulary->moves(role).terms(), std::back_inserter(found[role]),
                         [&](Move move) { return early.contains(move); });
  }
  return found;
}

}  // namespace

std::vector<Role> choosing_players(const Game& game, const StateInfo& position) {
  std::vector<Role> choosing;
  for (Role role = 0; role < position.choices.size(); ++role) {
    if (!game.is_chance(role) && position.choices[role].moves.size() > 1) choosing.push_back(role);
  }
  return choosing;
}

GameSample::GameSample(StateMachine& machine, const Setups& setups)
    : starts(draw_starts(machine, setups)),
      games(play_at_random(machine, starts)),
      has_chance(machine.game().traits().chance.has_value()),
      has_secrets(machine.game().traits().hidden_information) {
  const std::vector<Role> players = machine.game().traits().players();
  double states = 0;
  double choices = 0;
  double repeats = 0;
  for (const std::vector<Visit>& line : games) {
    longest_game = std::max(longest_game, line.size());
    std::vector<Role> last;
    for (const Visit& visit : line) {
      ++states;
      visit.state.view().for_each_fact([&](Term) { ++mean_facts; });
      const std::vector<Role> choosing = choosing_players(machine.game(), visit.position);
      choices += static_cast<double>(choosing.size());
      has_simultaneous_choices |= choosing.size() > 1;
      repeats += choosing.size() == 1 && choosing == last ? 1 : 0;
      last = choosing;
    }
    const std::vector<int>& goals = line.back().position.goals;
    for (const Role role : players) is_one_team &= goals.empty() || goals[role] == goals[players.front()];
  }
  if (choices == 0)
    throw InputError("no player had a choice in any random game, so there is nothing to learn");
  mean_facts /= states;
  mean_choices = choices / static_cast<double>(games.size());
  usual_lead = usual_lead_in(*this, players).value_or(usual_lead);
  has_longer_turns = repeats > 0.1 * choices;
  symmetries = symmetries_among_players(machine.game(), opening_moves(machine.game(), *this));
}

std::vector<const GameSample::Visit*> GameSample::spread(std::size_t most) const {
  std::vector<const Visit*> all;
  for (const std::vector<Visit>& line : games) {
    for (const Visit& visit : line) {
      if (!visit.position.terminal) all.push_back(&visit);
    }
  }
  Random random(1);
  for (std::size_t place = 0; place < std::min(most, all.size()); ++place)
    std::swap(all[place], all[place + random.below(all.size() - place)]);
  all.resize(std::min(most, all.size()));
  return all;
}

}  // namespace ludex::train
