#include "interpreter/queries/rule_queries.h"

#include "interpreter/relational/evaluator.h"

namespace ludex {

struct RuleQueries::Engine {
  explicit Engine(std::shared_ptr<const gdl::Program> program) : database(std::move(program)) {}

  relational::Database database;
  WorkMeter meter = relational::meter_for_one_state();
  relational::QueryEvaluator evaluator{database, meter};
};

RuleQueries::RuleQueries(std::shared_ptr<const gdl::Program> program)
    : engine_(std::make_unique<Engine>(std::move(program))) {}

RuleQueries::~RuleQueries() = default;

const gdl::Program& RuleQueries::program() const { return engine_->database.program(); }

const State& RuleQueries::initial_state() const { return engine_->database.traits().initial_state; }

void RuleQueries::set_state(const State& state) { engine_->evaluator.set_state(state.facts()); }

RuleQueries::Tuples RuleQueries::ask(gdl::RelationId relation, std::initializer_list<Term> known) {
  engine_->meter.restart(limits::work_per_state);
  std::vector<Term> cells;
  Tuples tuples(engine_->evaluator.query(engine_->evaluator.procedure(relation, known.size()), known, cells));
  const auto width = static_cast<std::ptrdiff_t>(program().relations[relation].arity - known.size());
  auto next = cells.begin();
  for (std::vector<Term>& tuple : tuples) {
    tuple.assign(next, next + width);
    next += width;
  }
  sort_tuples(tuples, *program().terms);
  return tuples;
}

void sort_tuples(RuleQueries::Tuples& tuples, const TermStore& terms) {
  const auto before = [&](Term a, Term b) { return std::is_lt(terms.compare(a, b)); };
  std::ranges::sort(tuples, [&](const auto& a, const auto& b) {
    return std::ranges::lexicographical_compare(a, b, before);
  });
}

}  // namespace ludex
