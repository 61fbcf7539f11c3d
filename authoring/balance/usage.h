#pragma once

#include <unordered_map>

#include "base/statistics/samples.h"
#include "match/moves_file.h"

namespace ludex::balance {

using statistics::Estimate;

// Of a move or a card.
struct ItemUse {
  Term term = no_term;
  std::uint64_t offered = 0;  // turns in which it was legal
  std::uint64_t played = 0;   // or dealt
  // The share of the turns in which it was taken, of those in which something else could have been; and the
  // share that random play would have given.
  std::optional<Estimate> chosen = {};
  std::optional<double> chosen_at_random = {};
  std::optional<Estimate> wins = {};             // the share of those who used it, in a contest
  std::optional<statistics::Slope> effect = {};  // goal points for each use
  // Its effect is above 0 and above that of the middling item, beyond what chance would give one of so many.
  bool stands_out = false;
};

// A card is any argument of a move but a number, a role, or a term that holds a role. Each list has the most
// played first.
struct ItemUses {
  std::vector<ItemUse> moves;
  std::vector<ItemUse> cards;
  std::vector<ItemUse> dealt;  // the cards that chance gives to a player
};

class UsageCounter {
 public:
  explicit UsageCounter(const Game& game);

  // `by_agents` is false for the random moves of an opening.
  void add_step(const ReplayStep& step, bool by_agents);
  // With a goal for each seat.
  void end_match(const std::vector<int>& goals);

  [[nodiscard]] ItemUses result(bool is_contest) const;

 private:
  struct Count {
    std::uint64_t offered = 0;
    std::vector<std::uint32_t> uses;  // for each, the place of its match and seat in `goals_`
    statistics::Tally chosen;
    double at_random = 0;
    // In this match.
    double chances = 0;
    double taken = 0;
  };
  using Tallies = std::unordered_map<Term, Count>;

  [[nodiscard]] std::vector<std::size_t> seats_in(Term term) const;
  [[nodiscard]] std::vector<Term> cards_in(Move move) const;
  void add_turn(std::size_t seat, const std::vector<Move>& legal, Move made, bool by_agent);
  void add_deal(const ReplayStep& step, Move move);
  void add_use(Count& count, std::size_t seat) const;
  [[nodiscard]] std::vector<ItemUse> uses_from(const Tallies& tallies, bool is_contest) const;

  const Game& game_;
  const TermStore& terms_;
  std::vector<Role> seats_;
  // For each match and then each seat.
  std::vector<double> goals_;
  std::vector<double> wins_;
  Tallies moves_;
  Tallies cards_;
  Tallies dealt_;
  std::vector<Count*> with_chances_;  // in this match
};

}  // namespace ludex::balance
