#include "interpreter/relational/catalog.h"

#include <algorithm>
#include <bit>

namespace ludex::relational {

Catalog::Catalog(const Database& database)
    : database_(database), facts_(database.program()), moves_(database.program()) {
  const gdl::Program& program = database.program();
  for (const gdl::DeclaredVariable& variable : program.declared_variables) {
    const FunctorTable* table =
        facts_.table_numbered(facts_.functors().find({variable.functor, variable.arity + 1}));
    if (variable.has_value && table != nullptr) vars_.insert(&table->rows());
  }
  std::vector<const gdl::Rule*> rules;
  for (const gdl::Rule& rule : program.rules) {
    if (!rule.body.empty()) rules.push_back(&rule);
  }
  const auto stratum_of = [&](const gdl::Rule* rule) {
    return program.relations[rule->head.relation].stratum;
  };
  std::ranges::sort(rules, {}, stratum_of);
  reads_.resize(program.relations.size());
  for (const gdl::Rule* rule : rules) {
    for (const gdl::Literal& literal : rule->body) {
      if (!literal.reads_relation()) continue;
      reads_[stratum_of(rule)] |= literal.relation == gdl::keyword::is_true
                                      ? facts_.functors().kinds_matching(literal)
                                      : reads_[program.relations[literal.relation].stratum];
    }
  }
  // Callees come first. One that has yet to come, in a recursion, counts as needing no move.
  moves_needed_.assign(program.relations.size(), every_kind);
  std::vector<bool> done(program.relations.size());
  for (const gdl::Rule* rule : rules) {
    const gdl::RelationId head = rule->head.relation;
    if (program.relations[head].timing != gdl::Timing::per_move || done[head]) continue;
    done[head] = true;
    FactKinds kinds = 0;
    for (const std::size_t other : program.relations[head].rules)
      kinds |= moves_needed_by(program.rules[other]);
    moves_needed_[head] = kinds;
  }
}

FactKinds Catalog::moves_needed_by(const gdl::Rule& rule) const {
  FactKinds narrowest = every_kind;
  for (const gdl::Literal& literal : rule.body) {
    if (literal.kind != gdl::Literal::Kind::holds) continue;
    const FactKinds kinds = literal.relation == gdl::keyword::does ? moves_.functors().kinds_matching(literal)
                                                                   : moves_needed_[literal.relation];
    if (std::popcount(kinds) < std::popcount(narrowest)) narrowest = kinds;
  }
  return narrowest;
}

FactKinds Catalog::facts_needed_by(const gdl::Rule& rule) const {
  FactKinds needed = 0;
  for (const gdl::Literal& literal : rule.body) {
    if (literal.kind != gdl::Literal::Kind::holds || literal.relation != gdl::keyword::is_true) continue;
    if (const FactKinds kinds = facts_.functors().kinds_matching(literal); kinds != every_kind)
      needed |= kinds;
  }
  return needed;
}

Catalog::Access Catalog::locate(const gdl::Literal& literal) {
  if (literal.relation == gdl::keyword::is_true || literal.relation == gdl::keyword::does) {
    auto [table, columns] =
        literal.relation == gdl::keyword::does ? moves_.locate(literal) : facts_.locate(literal);
    inputs_.emplace(&table->rows(), table);
    return {&table->rows(), std::move(columns)};
  }
  const FixedRelation* fixed = database_.fixed(literal.relation);
  if (fixed != nullptr) fixed_tables_.insert(&fixed->tuples);
  return {fixed != nullptr ? &fixed->tuples : nullptr, literal.arguments};
}

Index& Catalog::index(const TupleTable& table, const std::vector<Column>& columns) {
  if (const auto input = inputs_.find(&table); input != inputs_.end()) return input->second->index(columns);
  return indexes_.try_emplace({&table, columns}, table, columns, fixed_tables_.contains(&table))
      .first->second;
}

TermCache& Catalog::term_cache(Term functor, std::size_t arity) {
  return term_caches_.try_emplace({functor, arity}, functor, arity).first->second;
}

Procedure& Catalog::procedure(gdl::RelationId relation, const Bound& known) {
  const auto known_count = static_cast<std::size_t>(std::count(known.begin(), known.end(), true));
  const gdl::Relation& declared = database_.program().relations[relation];
  Procedure& procedure =
      procedures_.try_emplace({relation, known}, relation, declared, known, known_count).first->second;
  procedure.reads = reads_[declared.stratum];
  return procedure;
}

}  // namespace ludex::relational
