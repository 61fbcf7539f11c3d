#include "ui/scene/bounds.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "interpreter/relational/evaluator.h"

namespace ludex::scene {

struct BoundsEvaluator::Engine {
  Engine(const gdl::Program& program, std::span<const gdl::RelationId> relations, const Deadline& deadline)
      : rules(program, relations), database(rules.program(), deadline) {
    meter.set_deadline(deadline);
  }

  void add_facts(const std::vector<Term>& facts, Bound bound) {
    auto& codes = codes_of_facts.at(static_cast<std::size_t>(bound));
    for (const Term fact : facts) {
      const auto [entry, added] = codes.try_emplace(fact);
      if (added) entry->second = rules.encode(fact, bound);
      state.insert(state.end(), entry->second.begin(), entry->second.end());
    }
  }

  void add_move(Term role, Move move, Bound bound) {
    if (move == no_move) return;
    const auto [entry, added] = codes_of_moves.try_emplace({role, move, bound});
    if (added) entry->second = rules.encode(role, move, bound);
    state.push_back(entry->second);
  }

  BoundingRules rules;
  relational::Database database;
  WorkMeter meter = relational::meter_for_one_state();
  relational::QueryEvaluator evaluator{database, meter};
  std::array<std::unordered_map<Term, std::array<Term, 2>>, 2> codes_of_facts;
  std::map<std::tuple<Term, Move, Bound>, Term> codes_of_moves;
  std::vector<Term> state;
};

BoundsEvaluator::BoundsEvaluator(const gdl::Program& program, std::span<const gdl::RelationId> relations,
                                 const Deadline& deadline)
    : engine_(std::make_unique<Engine>(program, relations, deadline)) {}

BoundsEvaluator::~BoundsEvaluator() = default;

void BoundsEvaluator::assume(const FactBounds& facts, const Candidates& moves) {
  engine_->state.clear();
  engine_->add_facts(facts.must, Bound::must);
  engine_->add_facts(facts.may, Bound::may);
  for (Role role = 0; role < moves.size(); ++role) {
    const Term name = engine_->database.program().roles[role];
    for (const Move move : moves[role]) engine_->add_move(name, move, Bound::may);
    if (moves[role].size() == 1) engine_->add_move(name, moves[role].front(), Bound::must);
  }
  // This is the hot spot. With a comparison of its own, the linker cannot take the tests' unoptimised copy.
  std::ranges::sort(engine_->state, [](Term a, Term b) { return a < b; });
  engine_->evaluator.set_state(engine_->state);
}

std::vector<Term> BoundsEvaluator::ask(gdl::RelationId relation, Bound bound,
                                       std::initializer_list<Term> known) {
  engine_->meter.restart(limits::work_per_state);
  relational::QueryEvaluator& evaluator = engine_->evaluator;
  std::vector<Term> answers;
  evaluator.query(evaluator.procedure(engine_->rules.twin(relation, bound), known.size()), known, answers);
  std::ranges::sort(answers);
  return answers;
}

bool BoundsEvaluator::holds(gdl::RelationId relation, Bound bound) {
  engine_->meter.restart(limits::work_per_state);
  relational::QueryEvaluator& evaluator = engine_->evaluator;
  std::vector<Term> none;
  return evaluator.query(evaluator.procedure(engine_->rules.twin(relation, bound), 0), {}, none) > 0;
}

}  // namespace ludex::scene
