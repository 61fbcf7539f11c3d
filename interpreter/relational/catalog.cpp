#include "interpreter/relational/catalog.h"

#include <algorithm>

namespace ludex::relational {

Catalog::Catalog(const Database& database)
    : database_(database), facts_(database.program()), moves_(database.program(), gdl::keyword::does) {
  const gdl::Program& program = database.program();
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
                                      ? facts_.kinds_matching(literal)
                                      : reads_[program.relations[literal.relation].stratum];
    }
  }
}

Catalog::Access Catalog::locate(const gdl::Literal& literal) {
  if (literal.relation == gdl::keyword::is_true || literal.relation == gdl::keyword::does) {
    auto [table, columns] =
        literal.relation == gdl::keyword::does ? moves_.locate(literal) : facts_.locate(literal);
    return {table, std::move(columns)};
  }
  const FixedRelation* fixed = database_.fixed(literal.relation);
  return {fixed != nullptr ? &fixed->tuples : nullptr, literal.arguments};
}

Index& Catalog::index(const Table& table, const std::vector<Column>& columns) {
  return indexes_.try_emplace({&table, columns}, columns).first->second;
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
