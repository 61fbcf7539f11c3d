#pragma once

#include <cstdint>
#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::gdl {

// A rule body as written, with negation pushed down to the literals.
struct Formula {
  enum class Kind : std::uint8_t { literal, all_of, any_of };

  Kind kind = Kind::all_of;
  Literal literal;
  std::vector<Formula> parts;
};

// The plain rules that together mean "`rule.head` if `body`". It may add helper relations to the program.
std::vector<Rule> expand_alternatives(const Rule& rule, Formula body, Program& program,
                                      Diagnostics& diagnostics);

}  // namespace ludex::gdl
