#pragma once

#include <algorithm>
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

// The relation (Rank) for the automatic step whose turn it is. Where it does not hold, none applies.
inline std::optional<RelationId> due_step_of(const Program& program) {
  const std::optional<RelationId> running = automatic_steps_of(program);
  if (!running) return std::nullopt;
  const Rule& rule = program.rules[program.relations[*running].rules.front()];
  return std::ranges::find(rule.body, Literal::Kind::holds, &Literal::kind)->relation;
}

}  // namespace ludex::gdl
