#pragma once

#include <cstdint>
#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::gdl {

// A rule body as written.
struct Formula {
  enum class Kind : std::uint8_t {
    literal,
    all_of,
    any_of,
    // `literal` negates or totals the one part. Variables that appear nowhere outside are its own...
    scope,
    open_scope,  // ...or here, only the blanks are.
  };

  Kind kind = Kind::all_of;
  Literal literal;
  std::vector<Formula> parts;

  [[nodiscard]] bool is_scope() const { return kind >= Kind::scope; }
};

// A ground pattern if the arguments all are, and the functor alone if there are none.
Pattern make_compound(Term functor, std::vector<Pattern> arguments, Span span, TermStore& terms);
// Of a ground pattern too.
std::vector<Pattern> arguments_of(const Pattern& pattern, const TermStore& terms);

// Throws LimitError if that is too many for one program.
void check_program_size(std::size_t literals);

// The plain rules that together mean "`rule.head` if `body`", which has no scopes. It may add helper
// relations to the program.
std::vector<Rule> expand_alternatives(const Rule& rule, Formula body, Program& program,
                                      Diagnostics& diagnostics);

}  // namespace ludex::gdl
