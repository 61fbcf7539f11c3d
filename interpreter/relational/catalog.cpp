#include "interpreter/relational/catalog.h"

#include <algorithm>
#include <set>

namespace ludex::relational {

InputTables::InputTables(const gdl::Program& program, gdl::RelationId relation)
    : terms_(*program.terms),
      role_columns_(program.relations[relation].arity - 1),
      whole_(role_columns_ + 1) {
  std::set<std::pair<Term, std::size_t>> asked_for;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (!literal.reads_relation() || literal.relation != relation) continue;
      const gdl::Pattern& pattern = literal.arguments.back();
      if (pattern.kind == gdl::Pattern::Kind::compound)
        asked_for.emplace(pattern.term, pattern.arguments.size());
    }
  }
  for (const auto& [name, arity] : asked_for)
    functors_.push_back({name, arity, Table(role_columns_ + arity)});
}

void InputTables::clear() {
  whole_.clear();
  for (Functor& functor : functors_) functor.tuples.clear();
}

std::size_t InputTables::find(Term name, std::size_t arity) const {
  const auto key_of = [](const Functor& functor) { return std::pair(functor.name, functor.arity); };
  const auto found = std::ranges::lower_bound(functors_, std::pair(name, arity), {}, key_of);
  const bool present = found != functors_.end() && found->name == name && found->arity == arity;
  return present ? static_cast<std::size_t>(found - functors_.begin()) : functors_.size();
}

void InputTables::add(Term term, Term role) {
  const std::array whole_tuple{role, term};
  whole_.append(whole_tuple.data() + 1 - role_columns_);
  const std::span<const Term> arguments = terms_.arguments(term);
  const std::size_t functor = find(terms_.functor(term), arguments.size());
  if (functor == functors_.size()) return;
  if (role_columns_ == 0) return functors_[functor].tuples.append(arguments.data());
  tuple_.assign(1, role);
  tuple_.insert(tuple_.end(), arguments.begin(), arguments.end());
  functors_[functor].tuples.append(tuple_.data());
}

std::pair<const Table*, std::vector<gdl::Pattern>> InputTables::locate(const gdl::Literal& literal) const {
  const gdl::Pattern& pattern = literal.arguments.back();
  if (pattern.kind != gdl::Pattern::Kind::compound) return {&whole_, literal.arguments};
  std::vector<gdl::Pattern> columns(literal.arguments.begin(), literal.arguments.end() - 1);
  columns.insert(columns.end(), pattern.arguments.begin(), pattern.arguments.end());
  return {&functors_[find(pattern.term, pattern.arguments.size())].tuples, std::move(columns)};
}

Catalog::Catalog(const Database& database)
    : database_(database),
      facts_(database.program(), gdl::keyword::is_true),
      moves_(database.program(), gdl::keyword::does) {}

Catalog::Access Catalog::locate(const gdl::Literal& literal) const {
  if (literal.relation == gdl::keyword::is_true || literal.relation == gdl::keyword::does) {
    auto [table, columns] = (literal.relation == gdl::keyword::does ? moves_ : facts_).locate(literal);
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
  return procedures_.try_emplace({relation, known}, relation, declared, known, known_count).first->second;
}

}  // namespace ludex::relational
