#include "authoring/test/test_runner.h"

#include <algorithm>
#include <set>

#include "interpreter/queries/rule_queries.h"
#include "match/state_file.h"

namespace ludex::rule_tests {
namespace {

using gdl::infix::RuleTest;
using gdl::infix::TestAction;

bool is_given(const TestAction& action) { return action.kind == TestAction::Kind::given; }

// A warning in a test means that it does not say what its author meant, so it must not pass.
std::optional<TestFailure> warning_in(const RuleTest& test, const gdl::Diagnostics& diagnostics) {
  for (const gdl::Diagnostic& found : diagnostics.all()) {
    if (found.severity == gdl::Severity::warning && found.span.offset >= test.span.offset &&
        found.span.offset < test.span.offset + test.span.length)
      return TestFailure{found.span, found.message};
  }
  return std::nullopt;
}

// The cause in the first line of a rendered diagnostic, whose place is in no file of the author's.
std::string cause_of(const gdl::SourceError& error) {
  const std::string_view text = error.what();
  constexpr std::string_view mark = "error: ";
  const std::size_t start = text.find(mark) + mark.size();
  return std::string(text.substr(start, text.find('\n', start) - start));
}

// Makes the test's position the initial state, as a state file would.
std::optional<TestFailure> give_position(const RuleTest& test, const Setup& setup,
                                         std::shared_ptr<const gdl::Program>& program) {
  RuleQueries rules(program);
  const std::vector<Term> start = with_setup(rules.initial_state(), setup).facts();
  std::set<Term> facts(start.begin(), start.end());
  for (const TestAction& action : test.actions) {
    if (!is_given(action)) continue;
    rules.set_state(State({facts.begin(), facts.end()}));
    const RuleQueries::Tuples changes = rules.ask(action.parts.front().relation);
    if (changes.empty() && !program->source->text(action.span).starts_with('~') &&
        !program->source->text(action.span).starts_with("not"))
      return TestFailure{action.span,
                         program->source->quote(action.span) + " gives nothing: a term in it has no value"};
    // The removals come first.
    for (const std::vector<Term>& change : changes) {
      if (integer_value(change[0]) == 0) {
        facts.erase(change[1]);
      } else {
        facts.insert(change[1]);
      }
    }
  }
  std::string text;
  for (const Term fact : facts) text += program->terms->text(fact) + "\n";
  const auto changed = std::make_shared<gdl::Program>(*program);
  try {
    start_from(*changed, {"", text});
  } catch (const gdl::SourceError& error) {
    return TestFailure{test.actions.front().span, "this position cannot be: " + cause_of(error)};
  }
  program = changed;
  return std::nullopt;
}

std::optional<TestFailure> play_through(const RuleTest& test, TestMatch& match) {
  for (const TestAction& action : test.actions) {
    if (is_given(action)) continue;
    try {
      if (auto failure = action.kind == TestAction::Kind::play ? match.play(action) : match.expect(action))
        return failure;
    } catch (const RuleFault& fault) {
      return TestFailure{action.span, fault.what(), match.reasons_for_fault()};
    }
  }
  return std::nullopt;
}

}  // namespace

TestRunner::TestRunner(Loader load, Assignments setups, CompileOptions options)
    : load_(std::move(load)),
      setups_(std::move(setups)),
      options_(std::move(options)),
      tests_(variant({}).tests) {}

TestRunner::Variant& TestRunner::variant(const Assignments& parameters) {
  if (const auto known = variants_.find(parameters); known != variants_.end()) return known->second;
  gdl::Checked checked = load_(parameters);
  std::vector<RuleTest> tests = gdl::infix::tests_of(*checked.program);
  return variants_.emplace(parameters, Variant{std::move(checked), std::move(tests)}).first->second;
}

TestOutcome TestRunner::run(std::size_t index) {
  const RuleTest& test = tests_[index];
  TestOutcome outcome{variant({}).checked.program, {}};
  try {
    Variant& rules = variant(test.parameters);
    outcome.program = rules.checked.program;
    outcome.failure = attempt(rules, rules.tests.at(index), outcome);
  } catch (const InputError& error) {
    outcome.failure = {test.span, error.what()};
  } catch (const UsageError& error) {
    outcome.failure = {test.span, error.what()};
  }
  return outcome;
}

std::optional<TestFailure> TestRunner::attempt(Variant& rules, const RuleTest& test, TestOutcome& outcome) {
  if (auto failure = warning_in(test, rules.checked.diagnostics)) return failure;
  std::shared_ptr<const gdl::Program>& program = outcome.program;
  Setup setup = Setups(program, setups_).first();
  if (std::ranges::any_of(test.actions, is_given)) {
    if (auto failure = give_position(test, std::exchange(setup, {}), program)) return failure;
  }
  TestMatch match(program, std::move(setup));
  if (auto failure = play_through(test, match)) return failure;
  const Game* other = circuit(rules, program);
  outcome.on_the_circuit = other != nullptr;
  const std::optional<std::string> disagreement =
      other != nullptr ? match.disagreement_of(*other) : std::nullopt;
  return disagreement ? std::optional(TestFailure{test.span, *disagreement}) : std::nullopt;
}

// A circuit holds only for the states that play can reach, so each position needs its own.
const Game* TestRunner::circuit(Variant& rules, const std::shared_ptr<const gdl::Program>& program) {
  if (options_.engine == Engine::relational || rules.is_too_large) return nullptr;
  std::shared_ptr<const Game>& game = rules.circuits[program->replaced_start.value_or("")];
  if (game) return game.get();
  CompileOptions options = options_;
  options.engine = Engine::circuit;
  try {
    game = compile(program, options).game;
  } catch (const LimitError& limit) {
    if (options_.engine == Engine::circuit) throw;
    rules.is_too_large = true;
    lack_of_circuit_ = limit.what();
  }
  return game.get();
}

}  // namespace ludex::rule_tests
