#pragma once

#include <set>

#include "gdl/infix/lists/stencil.h"

namespace ludex::gdl::infix {

// A var that is declared as a list or a bag. It becomes several plain vars, here for a list `pile(P)`:
// - pile(P, Position) : item, for each item whose place is settled. The top is 1;
// - pile_size(P);
// - pile_undrawn(P, Position), for each place that a shuffle has left to chance;
// - pile_shuffled(P, Item), the number of copies in those places.
// A bag `hand(P)` has the counts hand(P, Item), and hand_size(P).
struct Collection {
  Syntax declaration;
  bool ordered = true;
  bool shuffled = false;  // it may have undrawn places
  std::size_t index = 0;  // in the order of the names

  [[nodiscard]] const Syntax& head() const { return declaration.items.front(); }
  [[nodiscard]] const std::string& name() const { return head().text; }
  [[nodiscard]] std::size_t arity() const { return head().items.size(); }

  // Variables that stand for its arguments: the prefix and a number.
  [[nodiscard]] std::vector<Syntax> key_variables(const std::string& prefix, Span span) const;
  // It has the holes Key and Room.
  [[nodiscard]] Stencil stencil(Span span, std::vector<Syntax> key) const;
};

// The vars of the collection, and the rules by which they start, change and are read.
void add_rules_of(const Collection& collection, std::vector<Syntax>& sentences);

// Defines functions for the items that `[a, b]`, `shuffled(...)` or a bag's plain value stand for. The
// stencil has them as own_at(Position), own_some(Item) for those that there are, own_count(Item) for all the
// items of the domain, and own_total. `counts` names the file's functions of one argument.
Stencil add_contents(const Syntax& value, const Collection& collection, const std::set<std::string>& counts,
                     std::vector<Syntax>& sentences);

// Makes the contents the start of each case that `init` says nothing of.
void add_start(const Stencil& contents, bool in_order, const Collection& collection,
               std::vector<Syntax>& sentences);

}  // namespace ludex::gdl::infix
