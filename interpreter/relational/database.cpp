#include "interpreter/relational/database.h"

#include <algorithm>
#include <numeric>

#include "gdl/fingerprint.h"
#include "interpreter/relational/evaluator.h"
#include "interpreter/relational/initial_state.h"

namespace ludex::relational {
namespace {

using gdl::RelationId;

// Relations that cost more than this to list are derived on demand instead.
constexpr std::uint64_t work_per_relation = 1'000'000;
constexpr std::uint64_t work_for_all_relations = 8 * work_per_relation;

std::optional<TupleTable> plain_facts(const gdl::Program& program, const gdl::Relation& relation) {
  TupleSet facts(relation.arity);
  std::vector<Term> tuple;
  for (const std::size_t index : relation.rules) {
    const gdl::Rule& rule = program.rules[index];
    if (!rule.body.empty()) return std::nullopt;
    tuple.clear();
    for (const gdl::Pattern& argument : rule.head.arguments) tuple.push_back(argument.term);
    facts.insert(tuple.data());
  }
  return facts.table();
}

}  // namespace

FixedRelation::FixedRelation(TupleTable all_tuples) : tuples(std::move(all_tuples)) {
  for (Column column = 0; column < tuples.width(); ++column) {
    TupleSet values(1);
    for (Row row = 0; row < tuples.size(); ++row) values.insert(tuples[row] + column);
    distinct_values.push_back(values.size());
  }
}

Database::Database(std::shared_ptr<const gdl::Program> program, const Deadline& deadline)
    : program_(std::move(program)), fixed_(program_->relations.size()) {
  list_fixed_relations(deadline);

  traits_.program = program_;
  const gdl::Fingerprints fingerprints = gdl::fingerprints(*program_);
  traits_.fingerprint = fingerprints.with_advice;
  traits_.rules_fingerprint = fingerprints.of_rules;
  traits_.terms = program_->terms;
  traits_.roles = program_->roles;
  traits_.hidden_information = program_->hidden_information;
  traits_.keeps_score = program_->defines(gdl::keyword::score);
  traits_.has_heuristic = program_->defines(gdl::keyword::heuristic);
  traits_.has_playout_advice =
      program_->defines(gdl::keyword::reply) || program_->defines(gdl::keyword::preference);
  const auto chance = std::ranges::find(traits_.roles, program_->chance);
  if (chance != traits_.roles.end()) traits_.chance = static_cast<Role>(chance - traits_.roles.begin());

  WorkMeter meter = meter_for_one_state();
  meter.set_deadline(deadline);
  QueryEvaluator evaluator(*this, meter);
  derive_initial_state(evaluator, traits_);
}

void Database::list_fixed_relations(const Deadline& deadline) {
  const std::vector<gdl::Relation>& relations = program_->relations;
  std::vector<RelationId> order(relations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](RelationId id) { return relations[id].stratum; });

  WorkMeter meter(0, "", deadline);
  QueryEvaluator evaluator(*this, meter);
  std::uint64_t work_left = work_for_all_relations;
  for (const RelationId id : order) {
    const gdl::Relation& relation = relations[id];
    if (relation.timing != gdl::Timing::fixed || !relation.used_in_play) continue;
    if (std::optional<TupleTable> facts = plain_facts(*program_, relation)) {
      fixed_[id].emplace(std::move(*facts));
      continue;
    }
    refuse_huge_start(id, *this);
    meter.restart(std::min(work_left, work_per_relation));
    try {
      std::vector<Term> cells;
      const std::size_t count = evaluator.query(evaluator.procedure(id, 0), {}, cells);
      TupleTable tuples(relation.arity);
      for (std::size_t row = 0; row < count; ++row) tuples.append(cells.data() + row * relation.arity);
      fixed_[id].emplace(std::move(tuples));
    } catch (const LimitError&) {
      fixed_[id].reset();
    }
    work_left -= std::min(work_left, meter.spent());
  }
}

}  // namespace ludex::relational
