#pragma once

#include <memory>
#include <vector>

#include "base/deadline.h"
#include "interpreter/state.h"
#include "ui/scene/bounding_rules.h"

namespace ludex::scene {

// A set that is partly known. Both lists are sorted by value, and `may` includes `must`.
struct FactBounds {
  std::vector<Term> must;
  std::vector<Term> may;

  [[nodiscard]] bool is_settled() const { return must.size() == may.size(); }

  friend bool operator==(const FactBounds&, const FactBounds&) = default;
};

// For each role, the moves of which it makes one. Empty if no step is being made.
using Candidates = std::vector<std::vector<Move>>;

// Asks the rules what must and what may follow from a state and moves that are partly known.
class BoundsEvaluator {
 public:
  // Its calls throw LimitError if the rules or the doubt are too large, and Cancelled after the deadline.
  BoundsEvaluator(const gdl::Program& program, std::span<const gdl::RelationId> relations,
                  const Deadline& deadline = {});
  BoundsEvaluator(const BoundsEvaluator&) = delete;
  BoundsEvaluator& operator=(const BoundsEvaluator&) = delete;
  ~BoundsEvaluator();

  void assume(const FactBounds& facts, const Candidates& moves = {});
  // The last argument of the tuples that start with `known`, sorted by value.
  std::vector<Term> ask(gdl::RelationId relation, Bound bound, std::initializer_list<Term> known = {});
  // For a relation with no arguments.
  bool holds(gdl::RelationId relation, Bound bound);
  FactBounds ask_both(gdl::RelationId relation, std::initializer_list<Term> known = {}) {
    return {ask(relation, Bound::must, known), ask(relation, Bound::may, known)};
  }

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace ludex::scene
