#include "gdl/analysis/checks.h"

#include "gdl/analysis/demand.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/analysis/lookahead.h"
#include "gdl/infix/text/text.h"

namespace ludex::gdl {

void check_all(Program& program, bool whole, Diagnostics& diagnostics) {
  if (program.persistent) bind_by_callers(program, diagnostics);
  check_keywords(program, diagnostics);
  if (whole) check_definitions(program, diagnostics);
  if (check_lookaheads(program, diagnostics)) stratify(program, diagnostics);
  check_recursion(program, diagnostics);
  check_safety(program, diagnostics);
  check_text(program, diagnostics);
}

}  // namespace ludex::gdl
