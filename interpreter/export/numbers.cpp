#include <algorithm>

#include "interpreter/export/aggregates.h"
#include "interpreter/export/bodies.h"
#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

using Kind = Literal::Kind;
using Shape = std::vector<std::size_t>;

void append_shape(const Pattern& pattern, const std::vector<gdl::Variable>& variables, Shape& shape) {
  const bool variable = pattern.kind == Pattern::Kind::variable;
  const auto place = std::ranges::find(variables, pattern.variable) - variables.begin();
  shape.insert(shape.end(), {bits_of(pattern.term), variable ? static_cast<std::size_t>(place) : 0,
                             pattern.arguments.size()});
  for (const Pattern& argument : pattern.arguments) append_shape(argument, variables, shape);
}

// The same for aggregates that differ only in the names of their variables.
Shape shape_of(const Literal& aggregate) {
  const std::vector<gdl::Variable> variables = gdl::variables_of(aggregate.arguments);
  Shape shape = {static_cast<std::size_t>(aggregate.kind), aggregate.relation};
  const Patterns parts = joined(aggregate.arguments, {aggregate.value.value_or(number(1))});
  for (const Pattern& part : joined(parts, as_patterns(aggregate.needs)))
    append_shape(part, variables, shape);
  return shape;
}

const char* name_of(Kind aggregate) {
  switch (aggregate) {
    case Kind::count: return "count";
    case Kind::sum: return "sum";
    case Kind::min: return "min";
    case Kind::max: return "max";
    default: return "several";
  }
}

class Expansion {
 public:
  Expansion(Draft& draft, Possibilities& possible) : draft_(draft), possible_(possible), arithmetic_(draft) {}

  void run() {
    for (Rule& rule : draft_.program.rules) {
      // Once it is a table, an operation no longer shows which of its arguments it needs.
      put_filters_after_binders(rule);
      std::vector<Literal> body;
      for (const Literal& literal : rule.body)
        body.push_back(literal.kind > Kind::same ? replace(literal, rule) : literal);
      rule.body = std::move(body);
    }
    for (const Aggregate& aggregate : aggregates_) {
      try {
        define_aggregate(aggregate, draft_, possible_, arithmetic_);
      } catch (const LimitError& limit) {
        throw ungroundable(aggregate.span, "GDL has no aggregates, so this needs a list of its tuples",
                           limit);
      }
    }
    arithmetic_.add_to_draft();
  }

 private:
  Literal replace(const Literal& literal, const Rule& rule) {
    Patterns columns = literal.is_aggregate() ? as_patterns(literal.needs) : literal.arguments;
    if (literal.result) columns.push_back(*literal.result);
    const Span span = place_of(literal, rule);
    try {
      const Tuples tuples = possible_.values(rule, columns);
      if (!literal.is_aggregate()) return holds(arithmetic_.cover(literal.kind, tuples, span), columns);
      Aggregate& aggregate = aggregate_like(literal, rule);
      aggregate.useful.insert(tuples.begin(), tuples.end());
      return holds(aggregate.relation, columns);
    } catch (const LimitError& limit) {
      throw ungroundable(span, "GDL has no numbers, so this needs a table", limit);
    }
  }

  Aggregate& aggregate_like(const Literal& literal, const Rule& rule) {
    const auto [entry, added] = by_shape_.try_emplace(shape_of(literal), aggregates_.size());
    if (!added) return aggregates_[entry->second];
    const gdl::Source& source = *draft_.program.source;
    const Span span = place_of(literal, rule);
    const RelationId relation = draft_.add_relation(
        fmt::format("{}_{}", name_of(literal.kind), aggregates_.size() + 1), literal.needs.size() + 1,
        fmt::format("The {} on line {}: {}", name_of(literal.kind), source.line_number(span),
                    source.quote(span)));
    aggregates_.push_back({scope_of(rule), literal, span, relation, {}});
    return aggregates_.back();
  }

  Draft& draft_;
  Possibilities& possible_;
  ArithmeticTables arithmetic_;
  std::vector<Aggregate> aggregates_;
  std::map<Shape, std::size_t> by_shape_;
};

}  // namespace

void expand_numbers(Draft& draft, Possibilities& possible) { Expansion(draft, possible).run(); }

}  // namespace ludex::exporting
