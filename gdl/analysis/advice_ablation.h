#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gdl/program.h"

namespace ludex::gdl {

// The names of the relations that the heuristic or the playout advice reads and no rule does, sorted.
std::vector<std::string> relations_of_advice(const Program& program);

// The same game, with the same terms, in which these relations of the advice never hold.
std::shared_ptr<const Program> without_advice(const Program& program, const std::vector<std::string>& names);

}  // namespace ludex::gdl
