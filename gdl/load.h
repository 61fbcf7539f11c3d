#pragma once

#include <memory>

#include "gdl/diagnostics.h"
#include "gdl/load_options.h"
#include "gdl/program.h"

namespace ludex::gdl {

struct Checked {
  std::shared_ptr<const Source> source;
  Diagnostics diagnostics;
  std::shared_ptr<Program> program;  // null if there are errors
};

// Finds all that is wrong with a rule file, in one run.
// Throws UsageError if the options set a parameter that the rules don't have.
Checked check_rules(Source source, const LoadOptions& options = {});
inline Checked check_rules(Source source, Notation notation) {
  return check_rules(std::move(source), {notation, {}, {}});
}

// Throws SourceError with the errors, if there are any.
std::shared_ptr<Program> load_rules(Source source, const LoadOptions& options = {});
inline std::shared_ptr<Program> load_rules(Source source, Notation notation) {
  return load_rules(std::move(source), {notation, {}, {}});
}

// Replaces the initial state by the facts in `facts`, written bare or inside init or true.
void replace_initial_state(Program& program, const Source& facts);

}  // namespace ludex::gdl
