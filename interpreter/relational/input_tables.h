#pragma once

#include <span>
#include <vector>

#include "interpreter/relational/plan.h"

namespace ludex::relational {

// The tuples of `true` or of `does`. Besides the whole relation it keeps a table for each functor that the
// rules ask for, with the arguments as columns, so that (true (cell 1 ?y ?piece)) can use an index.
class InputTables {
 public:
  // The table to search for a literal, and a pattern for each of its columns.
  using Location = std::pair<const TupleTable*, std::vector<gdl::Pattern>>;

  InputTables(const gdl::Program& program, gdl::RelationId relation);

  void clear();
  // Returns its kind.
  FactKinds add(Term move, Term role);
  [[nodiscard]] FactKinds kinds_matching(const gdl::Literal& literal) const;
  [[nodiscard]] Location locate(const gdl::Literal& literal) const;

 protected:
  struct Functor {
    Term name;
    std::size_t arity;
    TupleTable tuples;
  };
  // An index into functors_, or its size.
  [[nodiscard]] std::size_t functor_of(Term term) const;
  [[nodiscard]] std::size_t functor_of(const gdl::Pattern& pattern) const;

  const TermStore& terms_;
  TupleTable whole_;
  std::vector<Functor> functors_;  // sorted

 private:
  [[nodiscard]] std::size_t find(Term name, std::size_t arity) const;

  std::vector<Term> tuple_;
};

// The tables of `true`. A step changes few facts, so they are patched and not rebuilt.
class FactTables : private InputTables {
 public:
  explicit FactTables(const gdl::Program& program);

  // Takes sorted facts, and returns the kinds that differ from before.
  FactKinds replace(std::span<const Term> facts);
  using InputTables::kinds_matching;
  Location locate(const gdl::Literal& literal);

 private:
  void fill_whole();
  void find_changes(std::span<const Term> facts);
  FactKinds enter(Term fact);
  void remove(Term fact, std::size_t functor);
  FactKinds refill();

  struct Members {
    std::vector<Term> facts;  // for each row, or no_term if it is struck out
    std::size_t gaps = 0;
  };

  std::vector<Term> facts_;
  std::vector<Members> members_;  // for each functor
  bool whole_is_needed_ = false;
  std::vector<Term> gone_;
  std::vector<Term> come_;
};

}  // namespace ludex::relational
