#pragma once

#include <optional>

#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex::check {

// Where to point at a relation: the head of the author's first rule for it, and if possible for this role.
gdl::Span first_rule_for(const gdl::Program& program, gdl::RelationId relation,
                         std::optional<Role> role = std::nullopt);

}  // namespace ludex::check
