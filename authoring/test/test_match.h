#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/explain/explanation.h"
#include "authoring/explain/solver.h"
#include "gdl/infix/text/test_rules.h"
#include "match/history.h"

namespace ludex::rule_tests {

struct TestFailure {
  gdl::Span span;  // the move or the condition
  std::string message;
  std::vector<explain::Explanation> because = {};
};

// The match of one test, on the relational engine. Its calls throw RuleFault and LimitError.
class TestMatch {
 public:
  TestMatch(const std::shared_ptr<const gdl::Program>& program, Setup setup);

  std::optional<TestFailure> play(const gdl::infix::TestAction& step);
  std::optional<TestFailure> expect(const gdl::infix::TestAction& condition);

  // Plays the same steps on another engine, and says where it first differs.
  [[nodiscard]] std::optional<std::string> disagreement_of(const Game& other) const;
  // Why the last step broke the rules, if that is what stopped the match.
  std::vector<explain::Explanation> reasons_for_fault();

 private:
  // How far the written moves fit the roles, taken in order.
  struct Fit {
    JointMove moves;       // short if a role with a choice was given none
    std::size_t used = 0;  // of the written ones
  };

  Fit fit(const gdl::infix::TestAction& step);
  [[nodiscard]] bool only_chance_acts() const;
  TestFailure misfit(const gdl::infix::TestAction& step, const Fit& found);
  void enter_last_step();

  std::shared_ptr<const relational::Database> database_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<StateMachine> machine_;
  MatchHistory history_;
  explain::GoalSolver solver_;
};

}  // namespace ludex::rule_tests
