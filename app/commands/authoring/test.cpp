#include <fmt/format.h>

#include "app/commands.h"
#include "app/commands/authoring/reasons_json.h"
#include "app/open_game.h"
#include "authoring/explain/wording.h"
#include "authoring/test/test_runner.h"
#include "base/json.h"
#include "base/spelling.h"
#include "ui/terminal/progress_bar.h"
#include "ui/view/table_view.h"

namespace ludex::app {
namespace {

struct TestOptions {
  std::optional<std::string> only;
  Seconds progress = ProgressBar::usual_interval;
};

Json test_as_json(const gdl::infix::RuleTest& test, const rule_tests::TestOutcome& outcome) {
  const gdl::Source& source = *outcome.program->source;
  const gdl::Span span = outcome.failure ? outcome.failure->span : test.span;
  Json entry = {{"name", test.name},
                {"passed", !outcome.failure},
                {"file", source.file_name(span)},
                {"line", source.locate(span).line},
                {"column", source.locate(span).column},
                {"engines", outcome.on_the_circuit ? Json{"relational", "circuit"} : Json{"relational"}}};
  if (outcome.failure) {
    entry["message"] = outcome.failure->message;
    entry["because"] = reasons_as_json(outcome.failure->because, *outcome.program);
  }
  return entry;
}

std::string test_as_text(const gdl::infix::RuleTest& test, const rule_tests::TestOutcome& outcome) {
  if (!outcome.failure) return fmt::format("ok   {}\n", test.name);
  const gdl::Source& source = *outcome.program->source;
  const auto& [span, message, because] = *outcome.failure;
  why::Answer answer;
  answer.summary = fmt::format("{}:{}:{}: error: {}", source.file_name(span), source.locate(span).line,
                               source.locate(span).column, message);
  answer.because = because;
  return fmt::format("FAIL {}\n{}", test.name, view::as_text({answer}, *outcome.program));
}

ExitStatus run_tests(const CommonOptions& common, const TestOptions& chosen, Console& console) {
  const std::optional<std::string>& only = chosen.only;
  const auto load = [&](const rule_tests::TestRunner::Assignments& of_the_test) {
    CommonOptions options = common;
    std::erase_if(options.parameters,
                  [&](const auto& setting) { return of_the_test.contains(lower_case(setting.first)); });
    options.parameters.insert(of_the_test.begin(), of_the_test.end());
    return load_program(options, {"", ""});
  };
  rule_tests::TestRunner runner(load, common.setups, compile_options(common));
  Json list = Json::array();
  std::size_t failed = 0;
  // Without --json, the line for each test shows the progress.
  std::optional<ProgressBar> bar;
  const Progress progress =
      common.json ? bar.emplace(console, "testing").logging_callback(chosen.progress) : ignore_progress;
  for (std::size_t index = 0; index < runner.tests().size(); ++index) {
    const gdl::infix::RuleTest& test = runner.tests()[index];
    if (only && lower_case(test.name).find(lower_case(*only)) == std::string::npos) continue;
    progress(static_cast<double>(index) / static_cast<double>(runner.tests().size()));
    const rule_tests::TestOutcome outcome = runner.run(index);
    failed += outcome.failure ? 1 : 0;
    list.push_back(test_as_json(test, outcome));
    if (!common.json) console.out << test_as_text(test, outcome) << std::flush;
  }
  bar.reset();
  if (only && list.empty()) throw UsageError(fmt::format("no test has '{}' in its name", *only));
  if (list.empty()) console.err << "ludex: " << common.game << " has no tests\n";
  if (!runner.lack_of_circuit().empty())
    console.err << "ludex: testing on the relational engine alone, since " << runner.lack_of_circuit()
                << '\n';
  if (common.json) {
    print_json({{"passed", list.size() - failed}, {"failed", failed}, {"tests", list}}, console.out);
  } else {
    console.out << fmt::format("{} passed, {} failed\n", list.size() - failed, failed);
  }
  return failed == 0 ? done : bad_input;
}

}  // namespace

void define_test(Command& command) {
  auto& options = command.keep<TestOptions>();
  command.describe("Run the tests in a rule file, on both engines", "pig");
  command.add_game();
  command.add_text("--only", "WORDS", options.only, "Run just the tests whose names hold these words");
  command.add_duration("--progress", options.progress,
                       "How often a log gets a line of progress (default 1m)");
  command.add_engine_options();
  command.on_run(
      [&](const CommonOptions& common, Console& console) { return run_tests(common, options, console); });
}

}  // namespace ludex::app
