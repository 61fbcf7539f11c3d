#pragma once

#include "interpreter/queries/rule_queries.h"

namespace ludex {

// What `base` and `input` declare. Play ignores them, but other programs rely on them.
class Declarations {
 public:
  explicit Declarations(std::shared_ptr<const gdl::Program> program) : queries_(std::move(program)) {}

  // False if the rules don't declare that kind at all, or not in a way that can be evaluated.
  bool omits_fact(Term fact);
  bool omits_move(Role role, Move move);

 private:
  bool omits(gdl::RelationId relation, std::initializer_list<Term> tuple);

  RuleQueries queries_;
};

}  // namespace ludex
