#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "authoring/explain/atom.h"

namespace ludex::explain {

// A tree of rules and their conditions, in the author's words.
struct Explanation {
  enum class Kind : std::uint8_t { rule, condition, remark };

  Kind kind = Kind::condition;
  bool holds = false;
  gdl::Span span;     // empty if it is nowhere in the file
  std::string words;  // a rule's head, or a condition, as written
  std::vector<std::pair<std::string, Term>> values;
  std::optional<Atom> atom;  // what a condition asks for, with the values put in
  std::string remark;
  std::vector<Explanation> because;
};

// How many levels of rules to show.
struct Depths {
  std::size_t of_derivation = 25;
  std::size_t of_failure = 3;
  // Below a rule that depends on the state. Successor tables and their like would drown the rest.
  std::size_t of_fixed_relations = 1;
};

}  // namespace ludex::explain
