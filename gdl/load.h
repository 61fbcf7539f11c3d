#pragma once

#include <memory>

#include "gdl/diagnostics.h"
#include "gdl/kif_lowering.h"
#include "gdl/program.h"

namespace ludex::gdl {

struct Checked {
  std::shared_ptr<const Source> source;
  Diagnostics diagnostics;
  std::shared_ptr<Program> program;  // null if there are errors
};

// Finds all that is wrong with a rule file, in one run.
Checked check_rules(Source source, Notation notation = Notation::kif);

// Throws SourceError with the errors, if there are any.
std::shared_ptr<Program> load_rules(Source source, Notation notation = Notation::kif);

// Replaces the initial state by the facts in `facts`, written bare or inside init or true.
void replace_initial_state(Program& program, const Source& facts);

}  // namespace ludex::gdl
