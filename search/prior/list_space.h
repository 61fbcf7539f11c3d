#pragma once

#include <map>
#include <memory>

#include "interpreter/game.h"
#include "interpreter/queries/rule_queries.h"
#include "search/prior/list_model.h"

namespace ludex::prior {

// What the game's lists are made of, in the order of terms, which is that of Counts.
std::vector<Term> items_of(const GameTraits& game);
std::vector<Role> roles_with_lists(const GameTraits& game);
// From the facts of one role's set-up.
Counts counts_of(const GameTraits& game, const std::vector<Term>& facts);
// The same for many set-ups, and far quicker.
std::vector<Counts> counts_of_each(const GameTraits& game, std::span<const std::vector<Term>> setups);

// The lists that one role may bring. It finds out their shape by putting lists to the rules' limits.
class ListSpace {
 public:
  // It needs one valid list to start from: one of `candidates`, or else of the rules' pool. Throws InputError
  // if there is none.
  ListSpace(const GameTraits& game, Role role, std::vector<Counts> candidates);

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] const std::vector<Term>& items() const { return items_; }
  [[nodiscard]] const Counts& example() const { return example_; }
  [[nodiscard]] const Groups& groups() const { return groups_; }
  // Whether all lists seem to have the same total in each group.
  [[nodiscard]] bool has_fixed_totals() const { return has_fixed_totals_; }

  bool allows(const Counts& list);
  // A valid list with one or two counts changed, or nothing. Each of two lists is as likely to be offered for
  // the other.
  std::optional<Counts> neighbour(Counts list, Random& random);

  // The list must be within the range of the set-up.
  void add_facts(const Counts& list, std::vector<Term>& facts) const;
  // What the set-up's var holds in that state.
  [[nodiscard]] Counts counts_in(const State& state) const;
  // Changes those counts by `to` less `from`. Returns false if one leaves its range.
  bool shift(std::vector<Term>& facts, const Counts& from, const Counts& to) const;

 private:
  struct Place {
    std::size_t item;
    int count;
  };

  [[nodiscard]] std::optional<Place> place_of(Term fact) const {
    const std::size_t index = bits_of(fact) - bits_of(game_.setup_facts.front());
    return index < places_.size() ? places_[index] : std::nullopt;
  }
  [[nodiscard]] std::vector<Counts> pool() const;
  void find_groups();

  const GameTraits& game_;
  Role role_;
  std::unique_ptr<RuleQueries> queries_;
  std::vector<Term> items_;
  std::vector<std::map<int, Term>> facts_;    // for each item, by its count
  std::vector<std::optional<Place>> places_;  // of those facts, by their values as terms
  Counts example_;
  Groups groups_;
  bool has_fixed_totals_ = true;
};

}  // namespace ludex::prior
