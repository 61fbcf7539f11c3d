#include "search/auto/survey.h"

#include <absl/container/flat_hash_set.h>

#include "interpreter/random_moves.h"
#include "search/eval/evaluators.h"
#include "search/eval/rounded_math.h"
#include "search/material/playout_fit.h"
#include "search/per_game.h"
#include "search/random_games.h"

namespace ludex::automatic {
namespace {

struct Ratio {
  double part = 0;
  double whole = 0;

  [[nodiscard]] double value() const { return whole > 0 ? part / whole : 0; }
};

// Of one random game, for each role.
struct MovesSoFar {
  std::vector<std::vector<Move>> first_choices;
  std::vector<std::vector<Move>> made;
  std::optional<Role> last_chooser = {};
};

class Surveyor {
 public:
  Surveyor(const Game& game, Random& random)
      : game_(game),
        random_(random),
        machine_(game.make_machine()),
        games_(*machine_, game.initial_state(), game.lanes(), random) {}

  Survey run() {
    constexpr std::size_t longest = 300;
    constexpr std::size_t closely_watched = 32;
    constexpr std::size_t sampled_one_in = 32;
    const std::vector<RandomGames::Walk>& walks = games_.walks();
    const std::vector<std::vector<Move>> none(game_.role_count());
    so_far_.assign(walks.size(), {none, none});
    survey_.looks_small = !walks.empty();
    double steps = 0;
    std::vector<std::size_t> lengths(walks.size());
    for (std::size_t depth = 0; depth < longest && !walks.empty(); ++depth) {
      steps += static_cast<double>(walks.size());
      std::fill_n(lengths.begin(), walks.size(), depth + 1);
      for (std::size_t index = 0; index < std::min(walks.size(), closely_watched); ++index)
        watch(walks[index]);
      for (std::size_t index = depth % sampled_one_in; index < walks.size(); index += sampled_one_in)
        samples_.push_back(walks[index].state);
      games_.step();
      for (const RandomGames::Walk& walk : games_.ended()) watch_the_end(walk);
      if (survey_.looks_small && walks.size() >= game_.lanes() / 2) survey_.looks_small = some_meet();
    }
    survey_.mean_length = steps / static_cast<double>(game_.lanes());
    survey_.openness = openness_.value();
    survey_.repetition = repetition_.value();
    survey_.has_long_turns = 3 * same_turn_.value() >= 1;
    survey_.ends_by_wins = last_chooser_wins_.value() > 0.5;
    survey_.runs_its_course = are_alike(lengths);
    survey_.mobility_differs = mobility_differs();
    return survey_;
  }

 private:
  static bool are_alike(const std::vector<std::size_t>& falling_lengths) {
    const std::size_t count = falling_lengths.size();
    return count > 0 && 4 * falling_lengths[count * 9 / 10] >= 3 * falling_lengths[count / 10];
  }

  bool mobility_differs() {
    constexpr double least_spread = 12;  // in goal points from even
    constexpr double least_fit = 0.03;
    const GameTraits& traits = game_.traits();
    if (traits.chance || survey_.has_simultaneous_moves || traits.players().size() < 2 || samples_.empty())
      return false;
    const std::vector<const State*> states = addresses_of(samples_);
    std::vector<double> values;
    eval::mobility_evaluator(*machine_, random_)->evaluate(states, values);
    // The median, since the few walks that end the game give its goals.
    std::vector<double> strays;
    for (std::size_t state = 0; state < states.size(); ++state)
      strays.push_back(std::abs(values[state * game_.role_count() + traits.players().front()] - 50));
    std::ranges::sort(strays);
    const double steps = static_cast<double>(states.size()) * survey_.mean_length / 2;
    return strays[strays.size() / 2] >= least_spread &&
           material::fit_to_playouts(*machine_, states, values, material::affordable_playouts(game_, steps),
                                     random_) >= least_fit;
  }

  void watch(const RandomGames::Walk& walk) {
    auto& [first_choices, made, last_chooser] = so_far_[walk.number];
    std::size_t choosing = 0;
    for (const Role role : game_.traits().players()) {
      const std::vector<Move>& legal = walk.position.choices[role].moves;
      if (legal.size() == 1) continue;
      ++choosing;
      survey_.most_moves = std::max(survey_.most_moves, legal.size());
      if (made[role].size() < 2) std::ranges::copy(legal, std::back_inserter(first_choices[role]));
      openness_.part += std::ranges::count(first_choices[role], walk.moves[role]) > 0 ? 1 : 0;
      openness_.whole += 1;
      repetition_.part += std::ranges::count(made[role], walk.moves[role]) > 0 ? 1 : 0;
      repetition_.whole += 1;
      same_turn_.part += std::exchange(last_chooser, role) == role ? 1 : 0;
      same_turn_.whole += 1;
      made[role].push_back(walk.moves[role]);
    }
    survey_.has_simultaneous_moves |= choosing > 1;
  }

  void watch_the_end(const RandomGames::Walk& walk) {
    const std::optional<Role> last = so_far_[walk.number].last_chooser;
    if (!last) return;
    last_chooser_wins_.part += walk.position.goals[*last] > 50 ? 1 : 0;
    last_chooser_wins_.whole += 1;
  }

  [[nodiscard]] bool some_meet() const {
    absl::flat_hash_set<std::uint64_t> states;
    return std::ranges::any_of(games_.walks(), [&](const RandomGames::Walk& walk) {
      return !states.insert(walk.state.hash()).second;
    });
  }

  const Game& game_;
  Random& random_;
  std::unique_ptr<StateMachine> machine_;
  RandomGames games_;
  std::vector<MovesSoFar> so_far_;
  std::vector<State> samples_;
  Survey survey_;
  Ratio openness_;
  Ratio repetition_;
  Ratio same_turn_;
  Ratio last_chooser_wins_;
};

bool ends_within(double most_leaves, StateMachine& machine, State state, Random& random) {
  constexpr std::size_t longest = 200;
  State next;
  StateInfo position;
  double leaves = 1;
  for (std::size_t step = 0; step < longest && leaves <= most_leaves; ++step) {
    machine.inspect_into(state, position);
    if (position.terminal) return true;
    for (const Choices& choices : position.choices) leaves *= static_cast<double>(choices.moves.size());
    machine.advance_into(state, draw_joint_move(position.choices, random), next);
    std::swap(state, next);
  }
  return false;
}

double states_within(const Budget& budget, const StateMachine& machine) {
  const double states_per_second = machine.game().has_cheap_single_steps() ? 3e6 : 1e5;
  const double seconds = std::max(Seconds(budget.deadline.time - Clock::now()).count(), 0.0);
  return std::min(static_cast<double>(budget.iterations), seconds * states_per_second);
}

}  // namespace

const Survey& survey_of(const Game& game) {
  static PerGame<Survey> known;
  return known.get(game, std::string(game.engine()), [&] {
    // Without its set-ups, the initial state is not one that play can reach.
    const bool can_play = game.lanes() > 1 && game.traits().setup_facts.empty();
    Random random(1);
    return can_play ? Surveyor(game, random).run() : Survey{};
  });
}

// The product of a random game's choices estimates the tree's leaves (Knuth, 1975). A proof needs about the
// square root of those, or fewer with transpositions.
bool is_near_the_end(StateMachine& machine, const State& state, const Budget& budget, Random& random) {
  constexpr int games_to_settle_it = 3;
  constexpr double power = 2.5;
  const double most_leaves = rounded_power(std::min(states_within(budget, machine), 1e12), power);
  std::array<int, 2> votes = {};
  while (std::ranges::max(votes) < games_to_settle_it && !budget.deadline.passed())
    ++votes[ends_within(most_leaves, machine, state, random) ? 1 : 0];
  return votes[1] == games_to_settle_it;
}

bool is_enough_for_a_rout(const StateMachine& machine, const Budget& budget) {
  constexpr double fewest_states = 50'000;
  return states_within(budget, machine) >= fewest_states;
}

}  // namespace ludex::automatic
