#include "interpreter/relational/fact_tables.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/assert.h"
#include "gdl/formula.h"

namespace ludex::relational {
namespace {

std::vector<Column> every_column(std::size_t width) {
  std::vector<Column> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

template <std::size_t Width>
void patch(FunctorTable& table) {
  Row next = 0;
  while (next < table.come.size() && table.gone_count > 0)
    table.replace<Width>(table.gone[--table.gone_count], table.come[next++]);
  for (; next < table.come.size(); ++next) {
    if (const Row rows = table.rows().size(); table.gone.size() <= rows) [[unlikely]] {
      table.settled_in.resize(2 * std::size_t{rows} + 2);
      table.gone.resize(table.settled_in.size());
    }
    table.add<Width>(table.come[next]);
  }
  table.come.clear();
  // From the end, so that no row moves before it is removed.
  if (table.gone_count > 1) std::sort(table.gone.data(), table.gone.data() + table.gone_count);
  while (table.gone_count > 0) table.remove(table.gone[--table.gone_count]);
}

}  // namespace

FunctorTable::FunctorTable(Term name, std::size_t width, FactKinds its_kind)
    : InputTable(width),
      functor(name),
      kind(its_kind),
      by_every_column(index(every_column(width))),
      come(width) {}

FactTables::FactTables(const gdl::Program& program)
    : terms_(*program.terms), functors_(program, gdl::keyword::is_true) {
  for (std::size_t number = 0; number <= functors_.size(); ++number) {
    const auto [name, width] = number < functors_.size() ? functors_[number] : Functors::Functor(no_term, 1);
    tables_.push_back(std::make_unique<FunctorTable>(name, width, Functors::kind_of(number)));
  }
}

FunctorTable* FactTables::table_for(const gdl::Pattern& fact) {
  return table_numbered(functors_.number_of(fact));
}

FunctorTable* FactTables::table_numbered(std::size_t functor) {
  return functor < functors_.size() ? tables_[functor].get() : nullptr;
}

InputLocation FactTables::locate(const gdl::Literal& literal) {
  const gdl::Pattern& fact = literal.arguments.front();
  if (FunctorTable* table = table_for(fact)) return {table, gdl::arguments_of(fact, terms_)};
  if (whole_ == nullptr) {
    auto whole = std::make_unique<InputTable>(1);
    for (const Term& known : list()) whole->add(&known);
    whole_ = std::move(whole);
  }
  return {whole_.get(), literal.arguments};
}

Term FactTables::fact_of(const FunctorTable& table, const Term* tuple) const {
  return table.functor == no_term ? *tuple : terms_.compound(table.functor, {tuple, table.rows().width()});
}

std::vector<Term> FactTables::list() const {
  std::vector<Term> facts;
  for (const auto& table : tables_) {
    for (Row row = 0; row < table->rows().size(); ++row) facts.push_back(fact_of(*table, table->rows()[row]));
  }
  return facts;
}

FactKinds FactTables::replace(std::span<const Term> facts) {
  if (is_as_given_ && std::equal(facts.begin(), facts.end(), given_.begin(), given_.end())) return 0;
  begin_proposal();
  if (is_as_given_) {
    auto old = given_.cbegin();
    for (auto next = facts.begin(); old != given_.cend() || next != facts.end();) {
      std::tie(old, next) = std::mismatch(old, given_.cend(), next, facts.end());
      if (old != given_.cend() && (next == facts.end() || *old < *next)) {
        drop(*old++);
      } else if (next != facts.end()) {
        keep(*next++);
      }
    }
  } else {
    for (const Term fact : facts) keep(fact);
    drop_the_rest();
  }
  const FactKinds changed = accept_proposal();
  given_.assign(facts.begin(), facts.end());
  is_as_given_ = true;
  return changed;
}

template <class Visit>
void FactTables::for_each_touched(const Visit& visit) {
  for (FactKinds kinds = kinds_touched_; kinds != 0; kinds &= kinds - 1) {
    for (std::size_t number = std::countr_zero(kinds); number < tables_.size(); number += 64)
      visit(*tables_[number]);
  }
}

void FactTables::begin_proposal() {
  ++proposal_;
  for_each_touched([](FunctorTable& table) {
    table.gone_count = 0;
    table.come.clear();
  });
  kinds_touched_ = 0;
}

void FactTables::keep(Term fact) {
  FunctorTable& table = *tables_[functors_.number_of(fact)];
  keep<any_width>(table, table.functor == no_term ? &fact : terms_.arguments(fact).data());
}

void FactTables::drop(Term fact) {
  FunctorTable& table = *tables_[functors_.number_of(fact)];
  drop<any_width>(table, table.functor == no_term ? &fact : terms_.arguments(fact).data());
}

void FactTables::drop_the_rest() {
  for (const auto& table : tables_) {
    for (Row row = 0; row < table->rows().size(); ++row) drop_row(*table, row);
  }
}

FactKinds FactTables::accept_proposal() {
  is_as_given_ = false;
  if (whole_ != nullptr) patch_whole();
  kinds_absent_ |= kinds_touched_;
  for_each_touched([&](FunctorTable& table) {
    with_width(table.rows().width(), [&]<std::size_t Width>() { patch<Width>(table); });
    if (table.rows().size() > 0) kinds_absent_ &= ~table.kind;
  });
  return std::exchange(kinds_touched_, 0);
}

void FactTables::patch_whole() {
  list_changes();
  const Index& index = whole_->index({0});
  for (const Term& fact : gone_) whole_->remove(index.first(&fact));
  for (const Term& fact : come_) whole_->add(&fact);
}

void FactTables::list_changes() {
  gone_.clear();
  come_.clear();
  for_each_touched([&](const FunctorTable& table) {
    for (const Row row : std::span(table.gone.data(), table.gone_count))
      gone_.push_back(fact_of(table, table.rows()[row]));
    for (Row row = 0; row < table.come.size(); ++row) come_.push_back(fact_of(table, table.come[row]));
  });
}

void FactTables::list_proposed(std::vector<Term>& facts) {
  LUDEX_ASSERT(is_as_given_);
  list_changes();
  gone_.insert(gone_.end(), come_.begin(), come_.end());
  std::ranges::sort(gone_);
  facts.clear();
  auto next = given_.begin();
  for (const Term changed : gone_) {
    const auto place = std::lower_bound(next, given_.end(), changed);
    facts.insert(facts.end(), next, place);
    const bool goes = place != given_.end() && *place == changed;
    if (!goes) facts.push_back(changed);
    next = goes ? place + 1 : place;
  }
  facts.insert(facts.end(), next, given_.end());
}

}  // namespace ludex::relational
