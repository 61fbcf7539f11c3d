#pragma once

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::gdl {

// Fills in each Relation from the rules. Call it again after changing them.
void analyse_dependencies(Program& program);

// For each relation, whether it is one of the roots or they depend on it.
std::vector<bool> relations_beneath(const Program& program, std::vector<RelationId> roots);

// Reports cycles through negation. Where such a cycle cannot occur between actual facts, as when
// (goal ?r 0) is defined by (not (goal ?r 100)), it splits the relation and only warns.
void stratify(Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
