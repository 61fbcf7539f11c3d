#include "interpreter/ground/extents.h"

#include <algorithm>

#include "interpreter/ground/numbers/number_columns.h"

namespace ludex::relational {
namespace {

// Renames each variable to its place in `variables`, and spells the result out in `shape`.
void canonicalise(gdl::Pattern& pattern, const std::vector<gdl::Variable>& variables,
                  std::vector<std::uint32_t>& shape) {
  if (pattern.kind == gdl::Pattern::Kind::variable) {
    pattern.variable =
        static_cast<gdl::Variable>(std::ranges::find(variables, pattern.variable) - variables.begin());
  }
  shape.insert(shape.end(), {bits_of(pattern.term), pattern.variable,
                             static_cast<std::uint32_t>(pattern.arguments.size())});
  for (gdl::Pattern& argument : pattern.arguments) canonicalise(argument, variables, shape);
}

}  // namespace

Extents::Extents(const Database& database, WorkMeter& meter)
    : database_(database), meter_(meter), signals_(database.program().relations.size()), numbers_(meter) {
  for (const gdl::Relation& relation : database.program().relations) tuples_.emplace_back(relation.arity);
}

bool Extents::changes_in_play(const gdl::Literal& literal) const {
  return relational::changes_in_play(literal, database_.program());
}

View* Extents::find_view(const gdl::Literal& literal) {
  const FixedRelation* fixed = database_.fixed(literal.relation);
  if (fixed == nullptr && !changes_in_play(literal)) return nullptr;

  const std::vector<gdl::Variable> variables = gdl::variables_of(literal.arguments);
  std::vector<gdl::Pattern> arguments = literal.arguments;
  std::vector<std::uint32_t> shape = {literal.relation};
  for (gdl::Pattern& argument : arguments) canonicalise(argument, variables, shape);
  const auto [entry, added] = views_by_shape_.try_emplace(std::move(shape), variables.size());
  View& view = entry->second;
  if (added) {
    view.source = fixed != nullptr ? &fixed->tuples : &tuples_[literal.relation].table();
    Bound bound(variables.size());
    for (const gdl::Pattern& argument : arguments) view.pattern.push_back(compile_operand(argument, bound));
  }
  return &view;
}

const View* Extents::view(const gdl::Literal& literal, const NumericRole& role) {
  return role.merged ? merged_view(literal, role) : plain_view(literal);
}

void Extents::add_row(View& view, const std::vector<Term>& row) {
  meter_.spend(row.size());
  view.rows.append(row.data());
  for (std::size_t variable = 0; variable < view.values.size(); ++variable)
    view.values[variable].insert(&row[variable]);
}

const View* Extents::plain_view(const gdl::Literal& literal) {
  const auto [entry, added] = views_by_literal_.try_emplace(&literal);
  if (added) entry->second = find_view(literal);
  View* view = entry->second;
  if (view == nullptr || view->source_rows_seen == view->source->size()) return view;

  meter_.spend(1 + (view->source->size() - view->source_rows_seen) / 4);
  std::vector<Term> row(view->rows.width());
  for (; view->source_rows_seen < view->source->size(); ++view->source_rows_seen) {
    const Term* tuple = (*view->source)[view->source_rows_seen];
    const bool fits = std::ranges::all_of(view->pattern, [&](const Operand& operand) {
      return match(operand, *tuple++, row.data(), *database_.program().terms);
    });
    if (!fits) continue;
    row.back() = row_as_term(view->source_rows_seen);
    add_row(*view, row);
  }
  return view;
}

const View* Extents::merged_view(const gdl::Literal& literal, const NumericRole& role) {
  const auto column_of = [&](gdl::Variable variable) {
    return static_cast<Column>(std::ranges::find(literal.gives, variable) - literal.gives.begin());
  };
  if (!merged_views_.contains(&literal)) {
    merged_views_.emplace(&literal, MergedView{View(literal.gives.size()), TupleSet(role.key->size() + 1),
                                               column_of(*role.merged)});
  }
  auto& [view, keys, merged, sources, signals] = merged_views_.at(&literal);
  const TupleTable& plain = plain_view(literal)->rows;
  for (Row& seen = view.source_rows_seen; seen < plain.size(); ++seen) {
    meter_.spend(plain.width());
    std::vector<Term> row(plain[seen], plain[seen] + plain.width());
    const Term value = row[merged];
    std::vector<Term> key;
    for (const gdl::Variable variable : *role.key) key.push_back(row[column_of(variable)]);
    // What is not a number keeps a row of its own.
    key.push_back(is_numeric(value) ? no_term : value);
    const auto [group, added] = keys.insert(key.data());
    if (added) {
      if (is_numeric(value)) row[merged] = numbers_.given_by(literal, std::move(key));
      row.back() = row_as_term(group);
      add_row(view, row);
      sources.emplace_back();
    }
    sources[group].push_back(term_as_row(plain[seen][plain.width() - 1]));
    if (is_numeric(value)) numbers_.contribute(view.rows[group][merged], {value});
  }
  return &view;
}

const circuit::Signals& Extents::merged_signals(const gdl::Literal& literal, circuit::Circuit& circuit) {
  auto& [view, keys, merged, sources, signals] = merged_views_.at(&literal);
  while (signals.size() < sources.size()) {
    const Term number = view.rows[static_cast<Row>(signals.size())][merged];
    circuit::Signals conditions;
    for (const Row source : sources[signals.size()]) conditions.push_back(signals_[literal.relation][source]);
    meter_.spend(conditions.size());
    if (is_symbolic(number)) numbers_.set_conditions(number, conditions);
    signals.push_back(circuit.any(std::move(conditions)));
  }
  return signals;
}

}  // namespace ludex::relational
