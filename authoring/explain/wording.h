#pragma once

#include <string>
#include <vector>

#include "authoring/explain/atom.h"
#include "interpreter/state.h"

namespace ludex::explain {

// Writes terms for the author, in KIF or in infix.
class TermWriter {
 public:
  // In the syntax of the rule file.
  explicit TermWriter(const gdl::Program& program) : TermWriter(program, program.infix) {}
  TermWriter(const gdl::Program& program, bool infix) : program_(program), infix_(infix) {}

  [[nodiscard]] std::string term(Term term) const;
  [[nodiscard]] std::string pattern(const gdl::Pattern& pattern) const;
  [[nodiscard]] std::string atom(const Atom& atom) const;
  // The first few, and how many more there are.
  [[nodiscard]] std::string some(const std::vector<Term>& terms) const;
  // Such as "x plays (mark 1 1) and o plays noop".
  [[nodiscard]] std::string who_plays(const JointMove& moves) const;
  // Such as "after the moves (raise idle) (call idle)". A long match is told by its last steps.
  [[nodiscard]] std::string after(const std::vector<JointMove>& steps) const;

 private:
  [[nodiscard]] std::string apply(const std::string& name, const std::vector<std::string>& arguments) const;
  [[nodiscard]] std::string step(const JointMove& moves) const;

  const gdl::Program& program_;
  bool infix_;
};

// As the author wrote it. Empty for _, and for a variable of the front end's making.
std::string name_of(gdl::Variable variable, const gdl::Rule& rule);
// Such as "a, b, c and 4 more".
std::string list_briefly(const std::vector<std::string>& items);
// Such as "1 step" or "2 steps".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

}  // namespace ludex::explain
