#include "interpreter/relational/input_tables.h"

#include <algorithm>
#include <array>

#include "gdl/formula.h"

namespace ludex::relational {
namespace {

using gdl::Pattern;

Functors::Functor functor_in(const Pattern& pattern, const TermStore& terms) {
  if (pattern.kind == Pattern::Kind::ground)
    return {terms.functor(pattern.term), terms.arguments(pattern.term).size()};
  return {pattern.term, pattern.arguments.size()};
}

std::array<Term, 2> as_tuple(Functors::Functor functor) {
  return {functor.first, row_as_term(static_cast<Row>(functor.second))};
}

}  // namespace

Index& InputTable::index(const std::vector<Column>& columns) {
  for (const auto& index : indexes_) {
    if (index->columns() == columns) return *index;
  }
  return *indexes_.emplace_back(std::make_unique<Index>(rows_, columns));
}

void InputTable::remove(Row row) {
  if (!rows_.is_small()) {
    for (const auto& index : indexes_) index->remove(row);
  }
  if (row != rows_.size() - 1) rows_.overwrite(row, rows_[rows_.size() - 1]);
  rows_.remove_last();
}

Functors::Functors(const gdl::Program& program, gdl::RelationId relation) : terms_(*program.terms) {
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (!literal.reads_relation() || literal.relation != relation) continue;
      const Pattern& pattern = literal.arguments.back();
      if (pattern.kind != Pattern::Kind::variable)
        numbers_.insert(as_tuple(functor_in(pattern, terms_)).data());
    }
  }
}

std::size_t Functors::find(Functor functor) const {
  const Row row = numbers_.find(as_tuple(functor).data());
  return row != no_row ? row : size();
}

std::size_t Functors::number_of(const Pattern& pattern) const {
  return pattern.kind == Pattern::Kind::variable ? size() : find(functor_in(pattern, terms_));
}

FactKinds Functors::kinds_matching(const gdl::Literal& literal) const {
  const std::size_t number = number_of(literal.arguments.back());
  return number < size() ? kind_of(number) : every_kind;
}

MoveTables::MoveTables(const gdl::Program& program)
    : terms_(*program.terms), functors_(program, gdl::keyword::does) {
  for (std::size_t number = 0; number < functors_.size(); ++number) {
    tables_.push_back(std::make_unique<InputTable>(1 + functors_[number].second));
    tuple_.resize(std::max(tuple_.size(), tables_.back()->rows().width()));
  }
}

InputLocation MoveTables::locate(const gdl::Literal& literal) {
  const std::size_t number = functors_.number_of(literal.arguments.back());
  if (number == functors_.size()) return {&whole_, literal.arguments};
  std::vector<Pattern> columns = gdl::arguments_of(literal.arguments.back(), terms_);
  columns.insert(columns.begin(), literal.arguments.front());
  return {tables_[number].get(), std::move(columns)};
}

void MoveTables::clear() {
  whole_.clear();
  for (InputTable* table : filled_) table->clear();
  filled_.clear();
}

FactKinds MoveTables::add(Term move, Term role) {
  whole_.add<2>(std::array{role, move}.data());
  const std::size_t number = functors_.number_of(move);
  if (number < functors_.size()) {
    const std::span<const Term> arguments = terms_.arguments(move);
    tuple_.front() = role;
    copy_tuple<any_width>(arguments, arguments.size(), tuple_.data() + 1);
    tables_[number]->add(tuple_.data());
    filled_.push_back(tables_[number].get());
  }
  return Functors::kind_of(number);
}

}  // namespace ludex::relational
