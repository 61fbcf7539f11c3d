#include "authoring/balance/quiet_rules.h"

#include "authoring/check/coverage.h"
#include "authoring/check/trial_play.h"

namespace ludex::balance {

struct RuleWatcher::Engine {
  explicit Engine(const std::shared_ptr<const gdl::Program>& program) : database(program) {}

  relational::Database database;
  check::Coverage coverage{database};
};

RuleWatcher::RuleWatcher(const std::shared_ptr<const gdl::Program>& program)
    : engine_(std::make_unique<Engine>(program)),
      work_allowed_(engine_->coverage.work_done() + 2 * check::CheckPlan::usual_work) {}

RuleWatcher::~RuleWatcher() = default;

std::vector<gdl::Span> RuleWatcher::unfired() const {
  std::vector<check::Finding> findings;
  engine_->coverage.report_unfired(matches_, findings);
  std::vector<gdl::Span> spans;
  for (const check::Finding& finding : findings) spans.push_back(finding.diagnostic.span);
  return spans;
}

bool RuleWatcher::begin_match() {
  if (engine_->coverage.work_done() >= work_allowed_ || unfired().empty()) return false;
  ++matches_;
  return true;
}

void RuleWatcher::watch(const State& state, const JointMove* moves) { engine_->coverage.watch(state, moves); }

void RuleWatcher::end_self_play() {
  of_self_play_.matches = matches_;
  for (const gdl::Span span : unfired()) of_self_play_.rules.push_back({span});
  work_allowed_ = engine_->coverage.work_done() + check::CheckPlan::usual_work;
}

QuietRules RuleWatcher::result() const {
  QuietRules quiet = of_self_play_;
  const std::vector<gdl::Span> still = unfired();
  for (QuietRule& rule : quiet.rules) {
    if (std::ranges::count(still, rule.span.offset, &gdl::Span::offset) == 0)
      rule.reason = QuietRule::Reason::weak_play_only;
  }
  std::vector<check::Finding> unused;
  engine_->coverage.report_unused(unused);
  for (const check::Finding& finding : unused)
    quiet.rules.push_back({finding.diagnostic.span, QuietRule::Reason::unused});
  std::ranges::sort(quiet.rules, {}, [](const QuietRule& rule) { return rule.span.offset; });
  return quiet;
}

}  // namespace ludex::balance
