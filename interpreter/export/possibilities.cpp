#include "interpreter/export/possibilities.h"

#include <algorithm>
#include <deque>

#include "interpreter/export/blame.h"
#include "interpreter/faults.h"
#include "interpreter/ground/reachability.h"

namespace ludex::exporting {

struct Possibilities::Search {
  Search(std::shared_ptr<const gdl::Program> program, std::uint64_t work)
      : database(std::move(program)),
        meter(work, fmt::format("the search takes more than the limit of {} units of work", work)) {}

  relational::Database database;
  WorkMeter meter;
  relational::Extents extents{database, meter};
  relational::RuleJoin join{database, extents, meter};
  relational::RuleCosts costs{database.program()};
  bool reached = false;
  // The extents know literals by their addresses, so these must stay.
  relational::NumericRules rules;
  std::deque<relational::NumericRule> questions;
};

Possibilities::Possibilities(const Draft& draft)
    : program_(std::make_shared<const gdl::Program>(draft.program)),
      moves_(draft.program),
      work_(draft.limits.work) {}

Possibilities::~Possibilities() = default;

Tuples Possibilities::values(const Rule& rule, Patterns wanted) {
  if (!failure_.empty()) throw LimitError(failure_);
  try {
    if (!search_)
      search_ = std::make_unique<Search>(std::make_shared<gdl::Program>(moves_.merged(*program_)), work_);
    Search& search = *search_;
    const gdl::Program& searched = search.database.program();
    const auto changes = [&](const Literal& literal) { return search.extents.changes_in_play(literal); };
    if (!search.reached && std::ranges::any_of(rule.body, changes)) {
      const std::vector<RelationId> relations =
          relational::relations_to_ground(searched, circuit::GroundAdvice::none);
      for (const RelationId relation : relations) {
        for (const std::size_t index : searched.relations[relation].rules)
          search.rules.emplace(index, relational::list_every_value(searched.rules[index], searched));
      }
      relational::find_reachable(search.database, relations, search.rules, search.extents, search.join,
                                 search.meter, search.costs);
      search.reached = true;
      search.meter.restart(work_);
    }
    // The body keeps its trace, so that its aggregates group as they do in the rule.
    Rule question = moves_.merged(rule);
    question.head.arguments = std::move(wanted);
    question.head.needs = gdl::variables_of(question.head.arguments);
    Tuples found;
    const auto& listing = search.questions.emplace_back(relational::list_every_value(question, searched));
    search.join.find_possible(listing, std::nullopt, [&](const Term* tuple, circuit::Signal) {
      found.emplace(tuple, tuple + question.head.arguments.size());
    });
    return found;
  } catch (const LimitError& limit) {
    failure_ = limit.what() + costliest_line();
    search_.reset();
    throw LimitError(failure_);
  }
}

// The rule that first needs the search is seldom the one that makes it long.
std::string Possibilities::costliest_line() const {
  if (!search_ || search_->reached || search_->meter.spent() < work_) return "";
  const std::vector<relational::CostlySentence> costliest = search_->costs.by_work();
  if (costliest.empty()) return "";
  const Span place = authors_place(costliest.front().span, *program_);
  return fmt::format(", {}% of it for {}: {}", costliest.front().percent,
                     faults::name_of_line(place, *program_->source), program_->source->quote(place));
}

Tuples Possibilities::values(const Rule& scope, Literal condition, Patterns wanted) {
  Rule rule = scope_of(scope);
  rule.body = {std::move(condition)};
  rule.trace_variables();
  return values(rule, std::move(wanted));
}

Tuples Possibilities::tuples_of(RelationId relation) {
  Rule scope;
  Patterns columns;
  while (columns.size() < program_->relations[relation].arity) columns.push_back(new_variable(scope, ""));
  return values(scope, holds(relation, columns), columns);
}

Obstacle ungroundable(Span span, std::string_view need, const LimitError& limit) {
  return {span, fmt::format("{}, but the values that can occur in this game cannot be listed: {}", need,
                            limit.what())};
}

}  // namespace ludex::exporting
