#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "authoring/test/test_match.h"
#include "gdl/load.h"
#include "interpreter/compile.h"

namespace ludex::rule_tests {

struct TestOutcome {
  std::shared_ptr<const gdl::Program> program;  // whose terms the failure holds
  std::optional<TestFailure> failure;
  bool on_the_circuit = false;  // as well as on the relational engine
};

// Runs the tests of one rule file. Tests that start alike share their circuit.
class TestRunner {
 public:
  using Assignments = std::map<std::string, std::string>;
  // Loads the rules with the parameters that a test sets. It throws if they have errors.
  using Loader = std::function<gdl::Checked(const Assignments&)>;

  // With Engine::automatic a game that is too large for a circuit is tested without one. `setups` is as for
  // Setups. Throws what the loader does.
  TestRunner(Loader load, Assignments setups, CompileOptions options);

  [[nodiscard]] const std::vector<gdl::infix::RuleTest>& tests() const { return tests_; }
  // Throws only Cancelled: whatever else goes wrong is the test's failure.
  TestOutcome run(std::size_t index);
  // Why a test was not run on the circuit, if it was too large.
  [[nodiscard]] const std::string& lack_of_circuit() const { return lack_of_circuit_; }

 private:
  // The rules under one setting of the parameters.
  struct Variant {
    gdl::Checked checked;
    std::vector<gdl::infix::RuleTest> tests;
    std::map<std::string, std::shared_ptr<const Game>> circuits = {};  // by the facts that replace the start
    bool is_too_large = false;
  };

  Variant& variant(const Assignments& parameters);
  std::optional<TestFailure> attempt(Variant& rules, const gdl::infix::RuleTest& test, TestOutcome& outcome);
  const Game* circuit(Variant& rules, const std::shared_ptr<const gdl::Program>& program);

  Loader load_;
  Assignments setups_;
  CompileOptions options_;
  std::map<Assignments, Variant> variants_;
  std::vector<gdl::infix::RuleTest> tests_;
  std::string lack_of_circuit_;
};

}  // namespace ludex::rule_tests
