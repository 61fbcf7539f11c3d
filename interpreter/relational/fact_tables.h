#pragma once

#include <memory>
#include <span>
#include <vector>

#include "interpreter/relational/input_tables.h"

namespace ludex::relational {

// The facts with one functor, and the changes that are proposed to them.
struct FunctorTable : InputTable {
  FunctorTable(Term name, std::size_t width, FactKinds its_kind);

  Term functor;  // no_term if each row is a whole fact
  FactKinds kind;
  const Index& by_every_column;

  RawVector<std::uint64_t> settled_in;  // for each row, the last proposal that kept or dropped it
  RawVector<Row> gone;                  // with room for every row
  Row gone_count = 0;
  TupleSet come;
};

// The tables of `true`. A step changes few facts, so they are patched and not rebuilt. The changes are first
// proposed, while the rules still read the state before, and a fact need never become a term.
class FactTables {
 public:
  explicit FactTables(const gdl::Program& program);

  [[nodiscard]] const Functors& functors() const { return functors_; }
  InputLocation locate(const gdl::Literal& literal);
  // Null if the fact must be given whole.
  [[nodiscard]] FunctorTable* table_for(const gdl::Pattern& fact);
  [[nodiscard]] FunctorTable* table_numbered(std::size_t functor);
  [[nodiscard]] const FactKinds& kinds_absent() const { return kinds_absent_; }
  // In no order.
  [[nodiscard]] std::vector<Term> list() const;

  // Takes sorted facts, and returns the kinds that differ from before.
  FactKinds replace(std::span<const Term> facts);

  // Discards the last proposal. A fact that is both kept and dropped stays, if it is kept first.
  void begin_proposal();
  template <std::size_t Width, class Tuple>
  [[gnu::always_inline]] void keep(FunctorTable& table, const Tuple& tuple) {
    if (const Row row = table.by_every_column.first<Width>(tuple); row != no_row) {
      table.settled_in[row] = proposal_;
    } else {
      kinds_touched_ |= table.kind;
      table.come.insert<Width>(tuple);
    }
  }
  template <std::size_t Width, class Tuple>
  [[gnu::always_inline]] void drop(FunctorTable& table, const Tuple& tuple) {
    if (const Row row = table.by_every_column.first<Width>(tuple); row != no_row) drop_row(table, row);
  }
  void keep(Term fact);
  void drop(Term fact);
  void drop_the_rest();

  // Returns the kinds that change.
  FactKinds accept_proposal();
  // The sorted facts that accepting would leave. The tables must be as `replace` made them.
  void list_proposed(std::vector<Term>& facts);

 private:
  friend class ClauseAssembler;

  template <class Visit>
  void for_each_touched(const Visit& visit);
  void drop_row(FunctorTable& table, Row row) {
    if (std::exchange(table.settled_in[row], proposal_) == proposal_) return;
    kinds_touched_ |= table.kind;
    table.gone[table.gone_count++] = row;
  }
  [[nodiscard]] Term fact_of(const FunctorTable& table, const Term* tuple) const;
  void list_changes();
  void patch_whole();

  TermStore& terms_;
  Functors functors_;
  std::vector<std::unique_ptr<FunctorTable>> tables_;  // for each functor, and then one for all other facts
  std::unique_ptr<InputTable> whole_;                  // only if a rule asks for any fact at all
  FactKinds kinds_absent_ = every_kind;

  std::vector<Term> given_;  // by the last `replace`
  bool is_as_given_ = true;

  std::uint64_t proposal_ = 0;
  FactKinds kinds_touched_ = 0;
  std::vector<Term> gone_;
  std::vector<Term> come_;
};

}  // namespace ludex::relational
