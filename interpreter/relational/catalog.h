#pragma once

#include <map>
#include <vector>

#include "interpreter/relational/database.h"
#include "interpreter/relational/input_tables.h"
#include "interpreter/relational/plan.h"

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
  FactTables& facts() { return facts_; }
  InputTables& moves() { return moves_; }

  // The rule can apply only in a step that has a move of one of these kinds.
  [[nodiscard]] FactKinds moves_needed_by(const gdl::Rule& rule) const;

  // Both are made on first request, and stay where they are.
  Index& index(const TupleTable& table, const std::vector<Column>& columns);
  Procedure& procedure(gdl::RelationId relation, const Bound& known);

 private:
  const Database& database_;
  FactTables facts_;
  InputTables moves_;
  std::vector<FactKinds> reads_;         // for each stratum
  std::vector<FactKinds> moves_needed_;  // for each relation
  std::map<std::pair<const TupleTable*, std::vector<Column>>, Index> indexes_;
  std::map<std::pair<gdl::RelationId, Bound>, Procedure> procedures_;
};

}  // namespace ludex::relational
