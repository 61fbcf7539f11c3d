#pragma once

#include <unordered_set>

#include "authoring/check/finding.h"
#include "interpreter/queries/declarations.h"

namespace ludex::check {

// Looks for a fact that `base` leaves out, and a legal move that `input` leaves out. It keeps only the first
// of each, since one mistake tends to cause many.
class Omissions {
 public:
  explicit Omissions(const std::shared_ptr<const gdl::Program>& program);

  // Both are of the state that `line` leads to.
  void check_facts(const PlayedLine& line, const State& state);
  void check_moves(const PlayedLine& line, const StateInfo& position);

  void report(std::vector<Finding>& findings) const;

 private:
  const gdl::Program& program_;
  Declarations declarations_;
  std::unordered_set<Term> declared_facts_;
  std::vector<std::unordered_set<Move>> declared_moves_;  // for each role
  std::optional<Finding> of_base_;
  std::optional<Finding> of_input_;
};

}  // namespace ludex::check
