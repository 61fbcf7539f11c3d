#pragma once

#include <optional>
#include <vector>

#include "interpreter/game.h"
#include "interpreter/rule_queries.h"
#include "search/belief/hints.h"

namespace ludex::belief {

// The initial states that the other roles' private set-ups may give. Every list within the rules' limits is
// taken to be as likely as any other.
class SetupSpace {
 public:
  // Throws InputError if it finds no valid list for some role.
  SetupSpace(const Game& game, Role own_role, const std::vector<Term>& own_setup, Random& random);

  [[nodiscard]] bool is_known() const { return lists_.empty(); }
  State draw();
  // A valid state with one or two counts changed, or nothing. Each of two states is as likely to be offered
  // for the other, unless there are hints, which favour more of an item that they mention.
  std::optional<State> neighbour(const State& start, Hints* hints = nullptr);

 private:
  struct Item {
    Term name;
    std::vector<Term> facts;  // by rising count
  };
  struct List {
    Term role;
    std::vector<Item> items;
  };

  [[nodiscard]] std::int32_t count_in(Term fact) const { return integer_value(terms_.arguments(fact)[2]); }
  [[nodiscard]] std::optional<Term> fact_for(const Item& item, std::int64_t count) const;
  [[nodiscard]] bool is_valid(const State& start, const List& list);
  void add_a_valid_list(const List& list, const std::vector<Term>& own_setup);

  const TermStore& terms_;
  Random& random_;
  std::optional<RuleQueries> queries_;
  std::vector<List> lists_;
  State latest_;  // of the random walk that draws come from
};

}  // namespace ludex::belief
