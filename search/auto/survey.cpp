#include "search/auto/survey.h"

#include <absl/container/flat_hash_set.h>

#include "search/random_games.h"

namespace ludex::automatic {
namespace {

struct Ratio {
  double part = 0;
  double whole = 0;

  [[nodiscard]] double value() const { return whole > 0 ? part / whole : 0; }
};

// For each role, in one random game.
struct MovesSoFar {
  std::vector<std::vector<Move>> first_choices;
  std::vector<std::vector<Move>> made;
};

class Surveyor {
 public:
  Surveyor(const Game& game, Random& random)
      : game_(game),
        machine_(game.make_machine()),
        games_(*machine_, game.initial_state(), game.lanes(), random) {}

  Survey run() {
    constexpr std::size_t longest = 300;
    constexpr std::size_t closely_watched = 16;
    const std::vector<RandomGames::Walk>& walks = games_.walks();
    const std::vector<std::vector<Move>> none(game_.role_count());
    so_far_.assign(walks.size(), {none, none});
    survey_.looks_small = !walks.empty();
    double steps = 0;
    for (std::size_t depth = 0; depth < longest && !walks.empty(); ++depth) {
      steps += static_cast<double>(walks.size());
      for (std::size_t index = 0; index < std::min(walks.size(), closely_watched); ++index)
        watch(walks[index]);
      games_.step();
      if (survey_.looks_small && walks.size() >= game_.lanes() / 2) survey_.looks_small = some_meet();
    }
    survey_.mean_length = steps / static_cast<double>(game_.lanes());
    survey_.openness = openness_.value();
    survey_.repetition = repetition_.value();
    return survey_;
  }

 private:
  void watch(const RandomGames::Walk& walk) {
    auto& [first_choices, made] = so_far_[walk.number];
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
      made[role].push_back(walk.moves[role]);
    }
    survey_.has_simultaneous_moves |= choosing > 1;
  }

  [[nodiscard]] bool some_meet() const {
    absl::flat_hash_set<std::uint64_t> states;
    return std::ranges::any_of(games_.walks(), [&](const RandomGames::Walk& walk) {
      return !states.insert(quick_hash(walk.state.facts())).second;
    });
  }

  const Game& game_;
  std::unique_ptr<StateMachine> machine_;
  RandomGames games_;
  std::vector<MovesSoFar> so_far_;
  Survey survey_;
  Ratio openness_;
  Ratio repetition_;
};

}  // namespace

Survey survey(const Game& game, Random& random) {
  // Without its set-ups, the initial state is not one that play can reach.
  const bool can_play = game.lanes() > 1 && game.traits().setup_facts.empty();
  return can_play ? Surveyor(game, random).run() : Survey{};
}

}  // namespace ludex::automatic
