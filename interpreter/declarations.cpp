#include "interpreter/declarations.h"

#include "interpreter/relational/evaluator.h"

namespace ludex {

struct Declarations::Queries {
  explicit Queries(std::shared_ptr<const gdl::Program> program) : database(std::move(program)) {}

  bool omits(gdl::RelationId relation, std::initializer_list<Term> tuple) {
    const gdl::Program& program = database.program();
    const bool usable = program.defines(relation) && program.relations[relation].timing == gdl::Timing::fixed;
    if (!usable || program.dropped_unused_rules) return false;
    meter.restart(limits::work_per_state);
    return evaluator.query(evaluator.procedure(relation, tuple.size()), tuple, answers) == 0;
  }

  relational::Database database;
  WorkMeter meter = relational::meter_for_one_state();
  relational::Evaluator evaluator{database, meter};
  std::vector<Term> answers;
};

Declarations::Declarations(std::shared_ptr<const gdl::Program> program)
    : queries_(std::make_unique<Queries>(std::move(program))) {}

Declarations::~Declarations() = default;

bool Declarations::omits_fact(Term fact) { return queries_->omits(gdl::keyword::base, {fact}); }

bool Declarations::omits_move(Role role, Move move) {
  return move != no_move &&
         queries_->omits(gdl::keyword::input, {queries_->database.traits().roles[role], move});
}

}  // namespace ludex
