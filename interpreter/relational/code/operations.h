#pragma once

#include "interpreter/relational/code/join_code.h"

namespace ludex::relational {

// The portable way to run a join is as threaded code: each operation has a function that is made for its kind
// and its width, and that calls the next one's.
JoinOp::Function function_for(const JoinOp& op);

}  // namespace ludex::relational
