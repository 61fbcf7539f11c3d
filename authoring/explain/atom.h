#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gdl/program.h"

namespace ludex::explain {

using Tuple = std::vector<Term>;
// A value for each variable of a rule, or no_term where it has none yet.
using Bindings = std::vector<Term>;

// Something that may hold. Its variables stand for any value.
struct Atom {
  gdl::RelationId relation = 0;
  std::vector<gdl::Pattern> arguments;

  static Atom of(gdl::RelationId relation, const Tuple& tuple);
  // The literal's atom, with the values put in.
  static Atom of(const gdl::Literal& literal, const Bindings& bindings, TermStore& terms);

  [[nodiscard]] bool fits(const Tuple& tuple, const TermStore& terms) const;
};

// Ground if all its variables have values.
gdl::Pattern substitute(const gdl::Pattern& pattern, const Bindings& bindings, TermStore& terms);
// Only for patterns whose variables all have values.
Tuple tuple_of(const std::vector<gdl::Pattern>& patterns, const Bindings& bindings, TermStore& terms);

// What the atom's ground parts say of the rule's variables, or nothing if the head cannot be such an atom.
std::optional<Bindings> match_head(const gdl::Rule& rule, const Atom& atom, const TermStore& terms);

}  // namespace ludex::explain
