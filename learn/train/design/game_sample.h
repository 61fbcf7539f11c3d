#pragma once

#include <optional>
#include <vector>

#include "interpreter/symmetry/symmetries.h"
#include "match/setups.h"
#include "search/random_games.h"

namespace ludex::train {

// Random games, from which a network's design is worked out. A game always gets the same ones.
struct GameSample {
  using Visit = RandomGames::Walk;

  // With no set-ups, it takes the rules' pool. Throws InputError if no player ever has a choice.
  explicit GameSample(StateMachine& machine, const Setups& setups = {});

  // Up to this many of the states that are not terminal, from all over the games.
  [[nodiscard]] std::vector<const Visit*> spread(std::size_t most) const;

  // The first state of a game.
  [[nodiscard]] const Visit& draw_start(Random& random) const {
    return starts[starts.size() > 1 ? random.below(starts.size()) : 0];
  }

  // How many choices a game must open with at random, so that players who draw nothing don't repeat it.
  [[nodiscard]] std::size_t random_opening() const {
    return has_chance || has_secrets ? 0 : static_cast<std::size_t>(std::min(mean_choices / 8, 4.0));
  }

  // Players who think that they are winning may go round in circles, so their games are given up after this.
  [[nodiscard]] std::size_t most_steps() const { return 200 + 4 * longest_game; }

  // Just one, unless the roles bring set-ups. Most of those are the given ones, and the rest are
  // random.
  std::vector<Visit> starts;
  std::vector<std::vector<Visit>> games;  // a game that is very long, or meets a fault, has no end
  std::size_t longest_game = 0;
  double mean_facts = 0;
  double mean_choices = 0;  // in a game, by all the players
  double usual_lead = 100;  // the root mean square of the gap between two players' goals
  bool has_chance = false;
  bool has_secrets = false;
  bool has_simultaneous_choices = false;
  bool has_longer_turns = false;  // a player often chooses twice in a row
  bool is_one_team = true;        // all the players always had the same goal
  // Those of the game once it is under way, since a rule for the opening, such as a swap, would hide most.
  std::vector<Symmetry> symmetries;
};

// Those who have more than one move.
std::vector<Role> choosing_players(const Game& game, const StateInfo& position);

}  // namespace ludex::train
