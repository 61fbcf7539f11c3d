#include "interpreter/relational/input_tables.h"

#include <algorithm>
#include <array>
#include <set>

#include "gdl/formula.h"

namespace ludex::relational {
namespace {

using gdl::Pattern;

std::pair<Term, std::size_t> name_and_arity(const Pattern& pattern, const TermStore& terms) {
  if (pattern.kind == Pattern::Kind::ground)
    return {terms.functor(pattern.term), terms.arguments(pattern.term).size()};
  return {pattern.term, pattern.arguments.size()};
}

FactKinds kind_of(std::size_t functor) { return FactKinds{1} << functor % 64; }

}  // namespace

InputTables::InputTables(const gdl::Program& program, gdl::RelationId relation)
    : terms_(*program.terms), whole_(program.relations[relation].arity) {
  std::set<std::pair<Term, std::size_t>> asked_for;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (!literal.reads_relation() || literal.relation != relation) continue;
      const Pattern& pattern = literal.arguments.back();
      if (pattern.kind != Pattern::Kind::variable) asked_for.insert(name_and_arity(pattern, terms_));
    }
  }
  for (const auto& [name, arity] : asked_for)
    functors_.push_back({name, arity, TupleTable(whole_.width() - 1 + arity)});
}

void InputTables::clear() {
  for (Row row = 0; row < whole_.size(); ++row) {
    if (const std::size_t functor = functor_of(whole_[row][1]); functor < functors_.size())
      functors_[functor].tuples.clear();
  }
  whole_.clear();
}

std::size_t InputTables::find(Term name, std::size_t arity) const {
  const auto key_of = [](const Functor& functor) { return std::pair(functor.name, functor.arity); };
  const auto found = std::ranges::lower_bound(functors_, std::pair(name, arity), {}, key_of);
  const bool present = found != functors_.end() && found->name == name && found->arity == arity;
  return present ? static_cast<std::size_t>(found - functors_.begin()) : functors_.size();
}

std::size_t InputTables::functor_of(Term term) const {
  return find(terms_.functor(term), terms_.arguments(term).size());
}

std::size_t InputTables::functor_of(const Pattern& pattern) const {
  if (pattern.kind == Pattern::Kind::variable) return functors_.size();
  const auto [name, arity] = name_and_arity(pattern, terms_);
  return find(name, arity);
}

FactKinds InputTables::add(Term move, Term role) {
  whole_.append(std::array{role, move}.data());
  const std::size_t functor = functor_of(move);
  if (functor == functors_.size()) return kind_of(functor);
  tuple_.assign(1, role);
  std::ranges::copy(terms_.arguments(move), std::back_inserter(tuple_));
  functors_[functor].tuples.append(tuple_.data());
  return kind_of(functor);
}

InputTables::Location InputTables::locate(const gdl::Literal& literal) const {
  const std::size_t functor = functor_of(literal.arguments.back());
  if (functor == functors_.size()) return {&whole_, literal.arguments};
  std::vector<Pattern> columns(literal.arguments.begin(), literal.arguments.end() - 1);
  std::ranges::move(gdl::arguments_of(literal.arguments.back(), terms_), std::back_inserter(columns));
  return {&functors_[functor].tuples, std::move(columns)};
}

FactTables::FactTables(const gdl::Program& program)
    : InputTables(program, gdl::keyword::is_true), members_(functors_.size()) {}

FactKinds InputTables::kinds_matching(const gdl::Literal& literal) const {
  const std::size_t functor = functor_of(literal.arguments.back());
  return functor < functors_.size() ? kind_of(functor) : ~FactKinds{0};
}

InputTables::Location FactTables::locate(const gdl::Literal& literal) {
  Location location = InputTables::locate(literal);
  if (location.first == &whole_ && !std::exchange(whole_is_needed_, true)) fill_whole();
  return location;
}

void FactTables::fill_whole() {
  whole_.clear();
  for (const Term& fact : facts_) whole_.append(&fact);
}

// Rows are struck out until half are, since removing one means building the table's indexes again.
void FactTables::remove(Term fact, std::size_t functor) {
  auto& [members, gaps] = members_[functor];
  TupleTable& tuples = functors_[functor].tuples;
  const auto member = std::find(members.rbegin(), members.rend(), fact);
  *member = no_term;
  tuples.strike_out(static_cast<Row>(members.rend() - member - 1));
  if (2 * ++gaps < members.size()) return;
  gaps = 0;
  std::erase(members, no_term);
  tuples.clear();
  for (const Term kept : members) tuples.append(terms_.arguments(kept).data());
}

FactKinds FactTables::enter(Term fact) {
  const std::size_t functor = functor_of(fact);
  if (functor < functors_.size()) {
    members_[functor].facts.push_back(fact);
    functors_[functor].tuples.append(terms_.arguments(fact).data());
  }
  return kind_of(functor);
}

FactKinds FactTables::refill() {
  for (std::size_t functor = 0; functor < functors_.size(); ++functor) {
    members_[functor].facts.clear();
    members_[functor].gaps = 0;
    functors_[functor].tuples.clear();
  }
  for (const Term fact : facts_) enter(fact);
  FactKinds changed = 0;
  for (const std::vector<Term>* facts : {&gone_, &come_}) {
    for (const Term fact : *facts) changed |= kind_of(functor_of(fact));
  }
  return changed;
}

void FactTables::find_changes(std::span<const Term> facts) {
  gone_.clear();
  come_.clear();
  auto old = facts_.cbegin();
  for (auto next = facts.begin(); old != facts_.cend() || next != facts.end();) {
    std::tie(old, next) = std::mismatch(old, facts_.cend(), next, facts.end());
    if (old != facts_.cend() && (next == facts.end() || *old < *next)) {
      gone_.push_back(*old++);
    } else if (next != facts.end()) {
      come_.push_back(*next++);
    }
  }
}

FactKinds FactTables::replace(std::span<const Term> facts) {
  if (std::equal(facts.begin(), facts.end(), facts_.begin(), facts_.end())) return 0;
  find_changes(facts);
  facts_.assign(facts.begin(), facts.end());
  if (whole_is_needed_) fill_whole();

  // Each takes a search of its table.
  constexpr std::size_t most_to_strike_out = 48;
  FactKinds changed = 0;
  if (gone_.size() > most_to_strike_out) return refill();
  for (const Term fact : gone_) {
    const std::size_t functor = functor_of(fact);
    changed |= kind_of(functor);
    if (functor < functors_.size()) remove(fact, functor);
  }
  for (const Term fact : come_) changed |= enter(fact);
  return changed;
}

}  // namespace ludex::relational
