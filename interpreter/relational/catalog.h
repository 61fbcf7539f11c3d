#pragma once

#include <map>
#include <vector>

#include "interpreter/relational/database.h"
#include "interpreter/relational/plan.h"

namespace ludex::relational {

// The tuples of `true` or of `does`. Besides the whole relation it keeps a table for each functor that the
// rules ask for, with the arguments as columns, so that (true (cell 1 ?y ?piece)) can use an index.
class InputTables {
 public:
  InputTables(const gdl::Program& program, gdl::RelationId relation);

  void clear();
  // For `true`, leave out the role.
  void add(Term term, Term role = no_term);

  // The table to search for this literal, and a pattern for each of its columns.
  [[nodiscard]] std::pair<const Table*, std::vector<gdl::Pattern>> locate(const gdl::Literal& literal) const;

 private:
  struct Functor {
    Term name;
    std::size_t arity;
    Table tuples;
  };
  [[nodiscard]] std::size_t find(Term name, std::size_t arity) const;

  const TermStore& terms_;
  std::size_t role_columns_;
  Table whole_;
  std::vector<Functor> functors_;  // sorted
  std::vector<Term> tuple_;
};

// Where one thread finds the tuples of each literal.
class Catalog {
 public:
  // A stored table with a pattern for each column, or with no table, a derived relation's arguments.
  struct Access {
    const Table* table;
    std::vector<gdl::Pattern> columns;
  };

  explicit Catalog(const Database& database);

  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] Access locate(const gdl::Literal& literal) const;
  InputTables& facts() { return facts_; }
  InputTables& moves() { return moves_; }

  // Both are made on first request, and stay where they are.
  Index& index(const Table& table, const std::vector<Column>& columns);
  Procedure& procedure(gdl::RelationId relation, const Bound& known);

 private:
  const Database& database_;
  InputTables facts_;
  InputTables moves_;
  std::map<std::pair<const Table*, std::vector<Column>>, Index> indexes_;
  std::map<std::pair<gdl::RelationId, Bound>, Procedure> procedures_;
};

}  // namespace ludex::relational
