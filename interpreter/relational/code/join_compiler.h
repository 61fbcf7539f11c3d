#pragma once

#include <memory>
#include <span>

#include "interpreter/relational/catalog.h"

namespace ludex::relational {

// Plans and compiles the procedure's rules. Each solution becomes an answer of the call.
JoinCode compile_procedure(Procedure& procedure, Catalog& catalog, WorkMeter& meter);

// For `next`, `added` or `deleted`. Each solution is kept or dropped in the FactTables' proposal.
JoinCode compile_changes(gdl::RelationId relation, JoinOp::Code change, Catalog& catalog, WorkMeter& meter);

// For `legal`, with the role as its key. Each move is collected in one of the code's lists.
JoinCode compile_move_listing(Catalog& catalog, WorkMeter& meter);

std::shared_ptr<QueryCode> compile_query(std::span<const JoinStep> steps, Catalog& catalog, WorkMeter& meter);

}  // namespace ludex::relational
