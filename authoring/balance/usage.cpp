#include "authoring/balance/usage.h"

#include <map>

#include "base/statistics/comparisons.h"
#include "base/statistics/distributions.h"

namespace ludex::balance {
namespace {

bool holds_term(Term whole, Term part, const TermStore& terms) {
  return whole == part || std::ranges::any_of(terms.arguments(whole), [&](Term argument) {
           return holds_term(argument, part, terms);
         });
}

void mark_those_that_stand_out(std::vector<ItemUse>& uses) {
  std::vector<double> effects;
  for (const ItemUse& use : uses) {
    if (use.effect) effects.push_back(use.effect->value);
  }
  if (effects.empty()) return;
  std::ranges::sort(effects);
  const double usual = effects.size() > 1 ? std::max(effects[(effects.size() - 1) / 2], 0.0) : 0;
  const double z =
      statistics::critical_value(statistics::normal_tail, 0.025 / static_cast<double>(effects.size()));
  for (ItemUse& use : uses) use.stands_out = use.effect && use.effect->value - z * use.effect->error > usual;
}

}  // namespace

UsageCounter::UsageCounter(const Game& game)
    : game_(game), terms_(game.terms()), seats_(game.traits().players()) {}

std::vector<std::size_t> UsageCounter::seats_in(Term term) const {
  std::vector<std::size_t> named;
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    if (holds_term(term, game_.traits().roles[seats_[seat]], terms_)) named.push_back(seat);
  }
  return named;
}

std::vector<Term> UsageCounter::cards_in(Move move) const {
  std::vector<Term> cards;
  for (const Term argument : terms_.arguments(move)) {
    if (!is_integer(argument) && seats_in(argument).empty() && std::ranges::count(cards, argument) == 0)
      cards.push_back(argument);
  }
  return cards;
}

void UsageCounter::add_use(Count& count, std::size_t seat) const {
  count.uses.push_back(static_cast<std::uint32_t>(goals_.size() + seat));
}

void UsageCounter::add_turn(std::size_t seat, const std::vector<Move>& legal, Move made, bool by_agent) {
  const auto offer = [&](Count& count, std::size_t ways, bool is_taken) {
    ++count.offered;
    if (is_taken) add_use(count, seat);
    if (!by_agent || ways == legal.size()) return;
    if (count.chances == 0) with_chances_.push_back(&count);
    count.chances += 1;
    count.taken += is_taken ? 1 : 0;
    count.at_random += static_cast<double>(ways) / static_cast<double>(legal.size());
  };
  std::map<Term, std::size_t> ways;
  for (const Move move : legal) {
    offer(moves_[move], 1, move == made);
    for (const Term card : cards_in(move)) ++ways[card];
  }
  const std::vector<Term> taken = cards_in(made);
  for (const auto& [card, count] : ways) offer(cards_[card], count, std::ranges::count(taken, card) > 0);
}

// A card goes to the player that the move names beside it. Otherwise it goes to whom the new facts name
// with it, and in a game for one to that player.
void UsageCounter::add_deal(const ReplayStep& step, Move move) {
  const std::span<const Term> arguments = terms_.arguments(move);
  if (const std::vector<std::size_t> named = seats_in(move); named.size() == 1 && arguments.size() == 2) {
    for (const Term argument : arguments) {
      if (seats_in(argument).empty()) add_use(dealt_[argument], named.front());
    }
    return;
  }
  const std::vector<Term> cards = cards_in(move);
  if (cards.empty()) return;
  std::vector<Term> added;
  std::ranges::set_difference(step.successor->state.facts(), step.state.facts(), std::back_inserter(added));
  for (const Term card : cards) {
    std::vector<bool> gets_it(seats_.size(), seats_.size() == 1);
    for (const Term fact : added) {
      const std::vector<std::size_t> owners = seats_in(fact);
      if (owners.size() == 1 && holds_term(fact, card, terms_)) gets_it[owners.front()] = true;
    }
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
      if (gets_it[seat]) add_use(dealt_[card], seat);
    }
  }
}

void UsageCounter::add_step(const ReplayStep& step, bool by_agents) {
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    const Move made = (*step.moves)[seats_[seat]];
    if (made != no_move) add_turn(seat, step.position.choices[seats_[seat]].moves, made, by_agents);
  }
  // A move that chance has to make is a step of the rules, and no deal.
  const std::optional<Role> chance = game_.traits().chance;
  if (chance && step.position.choices[*chance].moves.size() > 1) add_deal(step, (*step.moves)[*chance]);
}

void UsageCounter::end_match(const std::vector<int>& goals) {
  for (Count* count : std::exchange(with_chances_, {}))
    count->chosen.add_round(std::exchange(count->taken, 0), std::exchange(count->chances, 0));
  for (std::size_t seat = 0; seat < goals.size(); ++seat) {
    goals_.push_back(goals[seat]);
    wins_.push_back(statistics::share_of_win(goals, seat));
  }
}

std::vector<ItemUse> UsageCounter::uses_from(const Tallies& tallies, bool is_contest) const {
  const statistics::GoalRegression regression(goals_, seats_.size());
  std::vector<ItemUse> uses;
  for (const auto& [term, count] : tallies) {
    ItemUse& use = uses.emplace_back(ItemUse{term, count.offered, count.uses.size()});
    if (count.chosen.matches() > 0) {
      use.chosen = estimate_mean(count.chosen);
      use.chosen_at_random = count.at_random / count.chosen.matches();
    }
    if (count.uses.empty()) continue;
    std::vector<double> times(goals_.size());
    std::map<std::size_t, std::pair<double, double>> wins_and_users;
    for (const std::uint32_t place : count.uses) {
      if (times[place]++ > 0) continue;
      auto& [wins, users] = wins_and_users[place / seats_.size()];
      wins += wins_[place];
      users += 1;
    }
    statistics::Tally wins;
    for (const auto& [match, sums] : wins_and_users) wins.add_round(sums.first, sums.second);
    if (is_contest) use.wins = estimate_mean(wins);
    use.effect = regression.slope_on(std::move(times));
  }
  std::ranges::sort(uses, [&](const ItemUse& a, const ItemUse& b) {
    return a.played != b.played ? a.played > b.played : terms_.compare(a.term, b.term) < 0;
  });
  mark_those_that_stand_out(uses);
  return uses;
}

ItemUses UsageCounter::result(bool is_contest) const {
  return {uses_from(moves_, is_contest), uses_from(cards_, is_contest), uses_from(dealt_, is_contest)};
}

}  // namespace ludex::balance
