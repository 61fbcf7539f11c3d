#pragma once

#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

// after(Move, condition). The front end writes the condition as if it were about the present state. Expanding
// it gives plain rules about the next, so that nothing else need know of it.
namespace ludex::gdl {

// The relations of one `after`.
struct Lookahead {
  RelationId posed;       // (role, move, inputs...): what the conditions around it may ask
  RelationId answer;      // (role, move, inputs..., outputs...). Each rule starts with `posed`.
  RelationId as_written;  // once it is expanded, the rules that `answer` had; play never reads them
};

Lookahead add_lookahead(Program& program, std::size_t posed_arity, std::size_t answer_arity);
std::vector<Lookahead> lookaheads_of(const Program& program);
// Whether the relation's rules, until they are expanded, do not say all that it means.
bool looks_ahead(const Relation& relation);

// Reports each `after` that depends on itself, and is false if there is one.
bool check_lookaheads(const Program& program, Diagnostics& diagnostics);
// For a program that has passed every check.
void expand_lookaheads(Program& program, Diagnostics& diagnostics);
// The relations that this has copied. Their first arguments are a role and the move that it is supposed to
// make.
std::vector<RelationId> copies_for_supposed_moves(const Program& program);

// The condition that an expanded rule has only to bind the role and the move that it is about.
inline bool binds_the_supposed_move(const Literal& literal) {
  return literal.borrowed && literal.span.length == 0;
}

}  // namespace ludex::gdl
