#pragma once

#include <vector>

#include "interpreter/relational/evaluator.h"

namespace ludex::relational {

// Sorts as TermStore::sort does. The same moves come up again and again, so it ranks those that it has met,
// and then needs no comparisons.
class MoveSorter {
 public:
  explicit MoveSorter(const TermStore& terms) : terms_(terms) {}

  // It also removes repeats.
  void sort(std::vector<Term>& moves);

 private:
  bool sort_by_rank(std::vector<Term>& moves);
  void meet(Term move);
  void rank_all();

  const TermStore& terms_;
  std::vector<std::uint16_t> ranks_;  // by a term's number
  std::vector<Term> ranked_;
  std::vector<Term> waiting_;           // for a rank
  std::vector<std::uint64_t> present_;  // a bit for each rank; all clear between calls
  std::size_t sorted_slowly_ = 0;
};

// Lists a role's moves and their weights, in the evaluator's state. Use it only within
// QueryEvaluator::asking.
class MoveLister {
 public:
  MoveLister(const Game& game, QueryEvaluator& evaluator);

  void list(Role role, Choices& choices);
  // The sum of those that the relation gives, or 1 if it gives none.
  std::uint32_t weight_of(Procedure& weights, Role role, Move move);

 private:
  void weigh_together(Role role, Choices& choices);
  std::uint32_t value_of(Term weight, gdl::RelationId relation, Role role, Move move);

  const Game& game_;
  const gdl::Program& program_;
  QueryEvaluator& evaluator_;
  bool weighs_only_legal_moves_;
  MoveSorter order_{game_.terms()};
  TupleSet weighed_{1, 1};  // moves, each with its weight so far

  Procedure& acts_ = evaluator_.procedure(gdl::keyword::acts, 1);
  Procedure& weights_of_role_ = evaluator_.procedure(gdl::keyword::weight, 1);
  Procedure& weights_of_move_ = evaluator_.procedure(gdl::keyword::weight, 2);
};

}  // namespace ludex::relational
