#include "interpreter/ground/reachability.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "interpreter/ground/numbers/endless_counters.h"

namespace ludex::relational {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::RelationId;

enum class Negations : bool { ignore, follow };

std::vector<RelationId> changing_relations_beneath(const gdl::Program& program, std::vector<RelationId> found,
                                                   Negations negations) {
  std::vector<bool> seen(program.relations.size());
  for (const RelationId relation : found) seen[relation] = true;
  seen[keyword::is_true] = seen[keyword::does] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::size_t rule : program.relations[found[next]].rules) {
      for (const Literal& literal : program.rules[rule].body) {
        if (!literal.reads_relation() || seen[literal.relation]) continue;
        if (program.relations[literal.relation].timing == gdl::Timing::fixed) continue;
        if (literal.kind == Literal::Kind::fails && negations == Negations::ignore) continue;
        seen[literal.relation] = true;
        found.push_back(literal.relation);
      }
    }
  }
  std::ranges::sort(found, {}, [&](RelationId id) { return std::pair(program.relations[id].stratum, id); });
  return found;
}

std::vector<RelationId> keywords_of_play() {
  return {keyword::next, keyword::legal,  keyword::goal,  keyword::terminal, keyword::sees,
          keyword::acts, keyword::weight, keyword::fault, keyword::score};
}

// Semi-naive evaluation (Bancilhon and Ramakrishnan, 1986) with negations ignored, in which what `next` and
// `legal` derive flows back into `true` and `does`.
class Saturation {
 public:
  Saturation(const gdl::Program& program, const NumericRules& rules, Extents& extents, RuleJoin& join,
             WorkMeter& meter, RuleCosts& costs, const std::vector<RelationId>& supposed_moves)
      : program_(program),
        rules_(rules),
        extents_(extents),
        join_(join),
        meter_(meter),
        costs_(costs),
        rows_joined_(program.rules.size()),
        endless_counters_(program.rules.size()),
        gives_moves_(program.relations.size()) {
    gives_moves_[keyword::legal] = true;
    for (const RelationId relation : supposed_moves) gives_moves_[relation] = true;
  }

  void saturate(const std::vector<RelationId>& relations) {
    for (grew_ = true; grew_;) {
      grew_ = false;
      for (const RelationId relation : relations) {
        for (const std::size_t rule : program_.relations[relation].rules) catch_up(rule);
      }
    }
  }

 private:
  void add(RelationId relation, const Term* tuple) {
    if (!extents_.tuples(relation).insert(tuple).second) return;
    grew_ = true;
    if (relation == keyword::next) add(keyword::is_true, tuple);
    if (gives_moves_[relation] && std::ranges::count(program_.roles, tuple[0]) > 0) add(keyword::does, tuple);
  }

  // Without this, it would take all the work allowed to find out.
  void refuse_new_value(const gdl::Pattern& counter, const Term* arguments) {
    const std::span<const Term> head(arguments, counter.arguments.size());
    if (std::ranges::any_of(head, is_symbolic)) return;
    const Term fact = program_.terms->compound(counter.term, head);
    if (extents_.tuples(keyword::is_true).find(&fact) != no_row) return;
    throw LimitError(fmt::format("{} is added to with no bound; declare a range for it, such as 0..100",
                                 program_.terms->text(counter.term)));
  }

  // Derives what follows from the tuples that are new to this rule.
  void catch_up(std::size_t index) {
    const NumericRule& numeric = rules_.at(index);
    const gdl::Rule& rule = numeric.rule;
    const RuleCosts::Charge charge(costs_, index, meter_);
    meter_.spend(1 + rule.body.size());
    std::vector<Row>& joined = rows_joined_[index];
    bool afresh = joined.empty();
    if (afresh) endless_counters_[index] = find_endless_counter(program_.rules[index], program_);
    joined.resize(rule.body.size() + 1);

    std::vector<RuleJoin::NewRows> news;
    double new_share = 0;
    bool impossible = false;
    for (std::size_t place = 0; place < rule.body.size(); ++place) {
      const Literal& literal = rule.body[place];
      if (!extents_.changes_in_play(literal) || literal.kind == Literal::Kind::fails) continue;
      const Row rows = extents_.view(literal, numeric.role_of(literal))->rows.size();
      impossible |= rows == 0 && !literal.is_aggregate();
      if (rows == joined[place]) continue;
      afresh |= literal.is_aggregate();
      new_share += static_cast<double>(rows - joined[place]) / rows;
      news.push_back({&literal, std::exchange(joined[place], rows)});
    }
    if (impossible) return;

    const std::optional<gdl::Pattern>& counter = endless_counters_[index];
    const auto sink = [&](const Term* head, circuit::Signal) {
      if (counter) refuse_new_value(*counter, head);
      add(rule.head.relation, head);
    };
    if (afresh || new_share >= 1) {
      join_.find_possible(numeric, std::nullopt, sink);
    } else {
      for (const RuleJoin::NewRows& rows : news) join_.find_possible(numeric, rows, sink);
    }
    join_.find_with_new_values(numeric, sink);
  }

  const gdl::Program& program_;
  const NumericRules& rules_;
  Extents& extents_;
  RuleJoin& join_;
  WorkMeter& meter_;
  RuleCosts& costs_;
  std::vector<std::vector<Row>> rows_joined_;  // for each rule that has run, and each of its literals
  std::vector<std::optional<gdl::Pattern>> endless_counters_;  // for each rule
  std::vector<bool> gives_moves_;                              // for each relation
  bool grew_ = false;
};

}  // namespace

std::vector<RelationId> relations_to_ground(const gdl::Program& program, circuit::GroundAdvice advice) {
  std::vector<RelationId> wanted = keywords_of_play();
  if (advice == circuit::GroundAdvice::heuristic) wanted.push_back(keyword::heuristic);
  if (advice == circuit::GroundAdvice::playouts)
    wanted.insert(wanted.end(), {keyword::reply, keyword::preference});
  return changing_relations_beneath(program, std::move(wanted), Negations::follow);
}

std::vector<RelationId> relations_with_any_advice(const gdl::Program& program) {
  std::vector<RelationId> wanted = keywords_of_play();
  wanted.insert(wanted.end(), {keyword::heuristic, keyword::reply, keyword::preference});
  return changing_relations_beneath(program, std::move(wanted), Negations::follow);
}

void find_reachable(const Database& database, const std::vector<RelationId>& relations,
                    const NumericRules& rules, Extents& extents, RuleJoin& join, WorkMeter& meter,
                    RuleCosts& costs, const std::vector<RelationId>& supposed_moves) {
  const gdl::Program& program = database.program();
  for (const Term& fact : database.traits().initial_state.facts())
    extents.tuples(keyword::is_true).insert(&fact);
  for (const Term& fact : database.traits().setup_facts) extents.tuples(keyword::is_true).insert(&fact);
  Saturation saturation(program, rules, extents, join, meter, costs, supposed_moves);
  std::vector<RelationId> roots = {keyword::next, keyword::legal};
  roots.insert(roots.end(), supposed_moves.begin(), supposed_moves.end());
  // The rest cannot add a fluent or a move, so it is spared the many rounds that these take.
  saturation.saturate(changing_relations_beneath(program, std::move(roots), Negations::ignore));
  saturation.saturate(relations);
}

}  // namespace ludex::relational
