#pragma once

#include <map>
#include <set>
#include <vector>

#include "interpreter/relational/code/join_code.h"
#include "interpreter/relational/database.h"
#include "interpreter/relational/fact_tables.h"

namespace ludex::relational {

// Where one thread finds the tuples of each literal.
class Catalog {
 public:
  // A stored table with a pattern for each column, or with no table, a derived relation's arguments.
  struct Access {
    const TupleTable* table;
    std::vector<gdl::Pattern> columns;
  };

  explicit Catalog(const Database& database);

  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] Access locate(const gdl::Literal& literal);
  // It has the facts of a var, so its last column is expected to depend on the others.
  [[nodiscard]] bool holds_a_var(const TupleTable& table) const { return vars_.contains(&table); }
  FactTables& facts() { return facts_; }
  MoveTables& moves() { return moves_; }

  // The rule can apply only in a step that has a move of one of these kinds.
  [[nodiscard]] FactKinds moves_needed_by(const gdl::Rule& rule) const;
  // And only in a state that has facts of all these kinds.
  [[nodiscard]] FactKinds facts_needed_by(const gdl::Rule& rule) const;

  // These are made on first request, and stay where they are.
  Index& index(const TupleTable& table, const std::vector<Column>& columns);
  Procedure& procedure(gdl::RelationId relation, const Bound& known);
  TermCache& term_cache(Term functor, std::size_t arity);

 private:
  const Database& database_;
  FactTables facts_;
  MoveTables moves_;
  std::vector<FactKinds> reads_;         // for each stratum
  std::vector<FactKinds> moves_needed_;  // for each relation
  std::map<const TupleTable*, InputTable*> inputs_;
  std::set<const TupleTable*> vars_;
  std::set<const TupleTable*> fixed_tables_;
  std::map<Functors::Functor, TermCache> term_caches_;
  std::map<std::pair<const TupleTable*, std::vector<Column>>, Index> indexes_;
  std::map<std::pair<gdl::RelationId, Bound>, Procedure> procedures_;
};

}  // namespace ludex::relational
