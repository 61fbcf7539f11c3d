#pragma once

#include <vector>

#include "authoring/check/finding.h"
#include "authoring/explain/solver.h"

namespace ludex::check {

// Finds the author's sentences that never fire. An engine skips the rules that it does not need, so each
// sentence that has not yet fired is tried by itself in every state that is shown here.
class Coverage {
 public:
  explicit Coverage(const relational::Database& database);

  // `moves` is null if no step is made from the state.
  void watch(const State& state, const JointMove* moves);
  [[nodiscard]] std::uint64_t work_done() const { return solver_.work_done(); }

  void report_unused(std::vector<Finding>& findings) const;
  // `matches` is how many were watched.
  void report_unfired(std::uint64_t matches, std::vector<Finding>& findings) const;

 private:
  struct Alternative {
    explain::GoalSolver::Probe probe;
    gdl::Timing timing;
  };
  struct Sentence {
    const gdl::Rule* first_rule;
    std::vector<Alternative> alternatives;
  };
  void drop_those_that_fire(gdl::Timing earliest, gdl::Timing latest);

  const gdl::Program& program_;
  explain::GoalSolver solver_;
  std::vector<Sentence> unfired_;
  std::vector<const gdl::Rule*> unused_;
};

}  // namespace ludex::check
