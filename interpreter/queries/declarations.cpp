#include "interpreter/queries/declarations.h"

namespace ludex {

bool Declarations::omits(gdl::RelationId relation, std::initializer_list<Term> tuple) {
  const gdl::Program& program = queries_.program();
  const bool usable = program.defines(relation) && program.relations[relation].timing == gdl::Timing::fixed;
  return usable && !program.dropped_unused_rules && queries_.ask(relation, tuple).empty();
}

bool Declarations::omits_fact(Term fact) { return omits(gdl::keyword::base, {fact}); }

bool Declarations::omits_move(Role role, Move move) {
  return move != no_move && omits(gdl::keyword::input, {queries_.program().roles[role], move});
}

}  // namespace ludex
