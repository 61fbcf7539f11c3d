#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/explain/atom.h"
#include "gdl/infix/syntax.h"

namespace ludex::explain {

// In the infix language one condition may be many literals, each with the place of only its own term. Told as
// they are, those would read "no turn" or "no 1..size".
class WholeConditions {
 public:
  explicit WholeConditions(const gdl::Program& program);

  // What to call a literal that is only a part of what the author wrote, or nothing if it is whole.
  [[nodiscard]] std::optional<std::string> words_for(const gdl::Literal& literal, const Bindings& bindings,
                                                     bool met) const;

 private:
  struct Place {
    gdl::Span span;
    // A term is an argument of a head, or who moves in a phase. A compound joins or negates conditions.
    enum class Kind : std::uint8_t { term, condition, compound } kind;
  };

  void add_condition(const gdl::infix::Syntax& condition);
  void add_places_in(const gdl::infix::Syntax& node);

  const gdl::Program& program_;
  std::vector<Place> places_;
};

}  // namespace ludex::explain
