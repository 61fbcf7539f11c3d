#pragma once

#include <map>
#include <tuple>

#include "authoring/check/finding.h"
#include "authoring/explain/solver.h"
#include "authoring/explain/wording.h"
#include "interpreter/faults.h"

namespace ludex::check {

// An engine stops at the first fault that it meets. This goes back to the rules to find every role and rule
// at fault there, and keeps the shortest match for each.
class FaultLog {
 public:
  explicit FaultLog(const relational::Database& database);

  // The engine refused `state`, which is where `line` leads.
  void add_bad_state(const PlayedLine& line, const State& state, const RuleFault& fault);
  // The engine refused the last step of `line`, which was made in `state`.
  void add_bad_step(const PlayedLine& line, const State& state, const RuleFault& fault);
  void add_endless(const PlayedLine& line, const std::optional<faults::ErrorPlace>& loop);
  void add_limit(const PlayedLine& line, const LimitError& limit);

  [[nodiscard]] bool empty() const { return shortest_.empty(); }
  [[nodiscard]] std::uint64_t work_done() const { return solver_.work_done(); }
  void report(std::vector<Finding>& findings) const;

 private:
  bool judge_goals(const PlayedLine& line, Role role);
  bool judge_moves(const PlayedLine& line, Role role);
  // The second arguments of the relation's tuples for this role.
  std::vector<Term> values_for(gdl::RelationId relation, Role role);
  gdl::Span place_of_goal(Role role, Term goal);
  gdl::Span nearest_miss(Role role);
  gdl::Span place_of_fault(const explain::Tuple& fault);
  [[nodiscard]] std::string describe_fault(Term description) const;
  void keep(std::string_view kind, gdl::Span span, std::optional<Role> role, const PlayedLine& line,
            std::string message);

  const gdl::Program& program_;
  std::optional<Role> chance_;
  explain::GoalSolver solver_;
  explain::TermWriter wording_;
  std::map<std::tuple<std::string_view, std::optional<Role>, std::uint32_t>, Finding> shortest_;
};

}  // namespace ludex::check
