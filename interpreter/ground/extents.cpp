#include "interpreter/ground/extents.h"

#include <algorithm>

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
    : database_(database), meter_(meter), signals_(database.program().relations.size()) {
  for (const gdl::Relation& relation : database.program().relations) tuples_.emplace_back(relation.arity);
}

bool Extents::changes_in_play(const gdl::Literal& literal) const {
  return literal.reads_relation() &&
         database_.program().relations[literal.relation].timing != gdl::Timing::fixed;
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

const View* Extents::view(const gdl::Literal& literal) {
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
    meter_.spend(row.size());
    row.back() = row_as_term(view->source_rows_seen);
    view->rows.append(row.data());
    for (std::size_t variable = 0; variable < view->values.size(); ++variable) {
      view->values[variable].insert(&row[variable]);
    }
  }
  return view;
}

}  // namespace ludex::relational
