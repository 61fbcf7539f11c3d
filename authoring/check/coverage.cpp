#include "authoring/check/coverage.h"

#include <algorithm>
#include <map>

#include "authoring/explain/wording.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/infix/text/text.h"

namespace ludex::check {
namespace {

namespace keyword = gdl::keyword;
using gdl::Timing;

// Some rules are quick only when their caller gives the arguments. Of those, nothing is said.
constexpr std::uint64_t work_per_try = 300'000;

bool is_worth_watching(const gdl::Rule& rule, const gdl::Source& source) {
  const gdl::RelationId head = rule.head.relation;
  const bool declares = head == keyword::base || head == keyword::input;
  const bool should_never_fire = head == keyword::fault || head == keyword::unmet;
  return !rule.generated && !rule.body.empty() && !declares && !should_never_fire &&
         !source.in_library(rule.span);
}

Timing timing_of(const gdl::Rule& rule, const gdl::Program& program) {
  Timing timing = Timing::fixed;
  for (const gdl::Literal& literal : rule.body) {
    if (literal.reads_relation()) timing = std::max(timing, program.relations[literal.relation].timing);
  }
  return timing;
}

}  // namespace

Coverage::Coverage(const relational::Database& database) : program_(database.program()), solver_(database) {
  std::map<std::uint32_t, std::vector<const gdl::Rule*>> by_sentence;
  for (const gdl::Rule& rule : program_.rules) {
    if (is_worth_watching(rule, *program_.source)) by_sentence[rule.span.offset].push_back(&rule);
  }
  std::vector<gdl::RelationId> outside_play = gdl::text_and_test_relations(program_);
  outside_play.insert(outside_play.end(), {keyword::base, keyword::input, keyword::display});
  const std::vector<bool> declaring = gdl::relations_beneath(program_, std::move(outside_play));
  for (const auto& [offset, rules] : by_sentence) {
    Sentence sentence{rules.front(), {}};
    for (const gdl::Rule* rule : rules) {
      if (program_.relations[rule->head.relation].used_in_play)
        sentence.alternatives.push_back({solver_.make_probe(*rule), timing_of(*rule, program_)});
    }
    if (!sentence.alternatives.empty()) {
      unfired_.push_back(std::move(sentence));
    } else if (std::ranges::none_of(rules,
                                    [&](const gdl::Rule* rule) { return declaring[rule->head.relation]; })) {
      unused_.push_back(rules.front());
    }
  }
  drop_those_that_fire(Timing::fixed, Timing::fixed);
}

void Coverage::drop_those_that_fire(Timing earliest, Timing latest) {
  const auto fires = [&](const Alternative& alternative) {
    if (alternative.timing < earliest || alternative.timing > latest) return false;
    solver_.allow(work_per_try);
    try {
      return solver_.has_solution(alternative.probe);
    } catch (const LimitError&) {
      return true;
    }
  };
  std::erase_if(unfired_,
                [&](const Sentence& sentence) { return std::ranges::any_of(sentence.alternatives, fires); });
}

void Coverage::watch(const State& state, const JointMove* moves) {
  if (unfired_.empty()) return;
  solver_.set_state(state);
  if (moves != nullptr) solver_.set_moves(*moves);
  drop_those_that_fire(Timing::per_state, moves != nullptr ? Timing::per_move : Timing::per_state);
}

void Coverage::report_unused(std::vector<Finding>& findings) const {
  for (const gdl::Rule* rule : unused_) {
    const std::string message = fmt::format("nothing in play uses {}, so this rule has no effect",
                                            program_.source->quote(rule->head.span));
    findings.push_back({"unused", {rule->span, gdl::Severity::note, message}, std::nullopt, {}});
  }
}

void Coverage::report_unfired(std::uint64_t matches, std::vector<Finding>& findings) const {
  const std::string message =
      "this rule never fired in " + explain::counted(matches, "random match", "random matches");
  for (const Sentence& sentence : unfired_)
    findings.push_back(
        {"never_fired", {sentence.first_rule->span, gdl::Severity::note, message}, std::nullopt, {}});
}

}  // namespace ludex::check
