#pragma once

#include <memory>
#include <span>
#include <vector>

#include "interpreter/relational/plan.h"

namespace ludex::relational {

// A table whose indexes follow it as rows come and go.
class InputTable {
 public:
  explicit InputTable(std::size_t width) : rows_(width) {}
  InputTable(const InputTable&) = delete;
  InputTable& operator=(const InputTable&) = delete;

  [[nodiscard]] const TupleTable& rows() const { return rows_; }
  // It is made on first request, and stays where it is.
  Index& index(const std::vector<Column>& columns);

  template <std::size_t Width = any_width>
  [[gnu::always_inline]] void add(const Term* tuple) {
    rows_.append<Width>(tuple);
    if (rows_.is_small()) return;
    for (const auto& index : indexes_) index->add_last_row<Width>();
  }
  template <std::size_t Width>
  [[gnu::always_inline]] void replace(Row row, const Term* tuple) {
    rows_.overwrite<Width>(row, tuple);
    if (rows_.is_small()) return;
    for (const auto& index : indexes_) index->relink<Width>(row);
  }
  void clear() {
    if (rows_.is_small()) return rows_.clear();
    while (rows_.size() > 0) remove(rows_.size() - 1);
  }
  // The last row takes its place.
  void remove(Row row);

 private:
  TupleTable rows_;
  std::vector<std::unique_ptr<Index>> indexes_;
};

// The table to search for a literal, and a pattern for each of its columns.
using InputLocation = std::pair<InputTable*, std::vector<gdl::Pattern>>;

// Numbers the functors that the rules ask `true` or `does` for. Each gets a table with the arguments as
// columns, so that (true (cell 1 ?y ?piece)) can use an index.
class Functors {
 public:
  using Functor = std::pair<Term, std::size_t>;  // its name and arity

  Functors(const gdl::Program& program, gdl::RelationId relation);

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[nodiscard]] Functor operator[](std::size_t number) const {
    return {numbers_[static_cast<Row>(number)][0], term_as_row(numbers_[static_cast<Row>(number)][1])};
  }
  // size() for any other functor, and for a variable.
  [[nodiscard]] std::size_t find(Functor functor) const;
  [[nodiscard]] std::size_t number_of(Term term) const {
    const Row row = numbers_.find<2>(
        std::array{terms_.functor(term), row_as_term(static_cast<Row>(terms_.arguments(term).size()))});
    return row != no_row ? row : size();
  }
  [[nodiscard]] std::size_t number_of(const gdl::Pattern& pattern) const;

  static FactKinds kind_of(std::size_t number) { return FactKinds{1} << number % 64; }
  [[nodiscard]] FactKinds kinds_matching(const gdl::Literal& literal) const;

 private:
  const TermStore& terms_;
  TupleSet numbers_{2};
};

// The tables of `does`.
class MoveTables {
 public:
  explicit MoveTables(const gdl::Program& program);

  [[nodiscard]] const Functors& functors() const { return functors_; }
  InputLocation locate(const gdl::Literal& literal);

  void clear();
  // Returns its kind.
  FactKinds add(Term move, Term role);

 private:
  const TermStore& terms_;
  Functors functors_;
  InputTable whole_{2};
  std::vector<std::unique_ptr<InputTable>> tables_;  // for each functor
  std::vector<InputTable*> filled_;
  std::vector<Term> tuple_;  // as wide as any table
};

}  // namespace ludex::relational
