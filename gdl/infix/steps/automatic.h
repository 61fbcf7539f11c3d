#pragma once

#include <optional>
#include <string_view>

#include "gdl/program.h"

// How a rule program shows that it has steps that nobody chooses. No role acts in such a step.
namespace ludex::gdl {

// A helper relation (Rank), which play never reads: the step that comes next, if it is such a one. It has a
// rule for each, whose span is that of the `when` or of the part after `then`.
inline constexpr std::string_view running_step = "automatic step";

inline std::optional<RelationId> automatic_steps_of(const Program& program) {
  for (RelationId id = keyword::count; id < program.relations.size(); ++id) {
    if (program.relations[id].name == running_step && program.defines(id)) return id;
  }
  return std::nullopt;
}

}  // namespace ludex::gdl
