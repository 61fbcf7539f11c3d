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

std::size_t count_uses(const Pattern& variable, const Rule& rule) {
  Patterns all = rule.head.arguments;
  for (const Literal& literal : rule.body) {
    all = joined(joined(std::move(all), literal.arguments),
                 {literal.result.value_or(number(0)), literal.value.value_or(number(0))});
  }
  std::size_t uses = 0;
  for (const Pattern& pattern : all)
    gdl::for_each_variable(pattern, [&](const Pattern& use) { uses += use == variable ? 1 : 0; });
  return uses;
}

// The `mod` by a constant that is the only use of this count or sum, as in a hash. Its running total then has
// only a few values.
const Literal* sole_remainder_of(const Literal& total, const Rule& rule) {
  if ((total.kind != Kind::count && total.kind != Kind::sum) || !total.result ||
      total.result->kind != Pattern::Kind::variable || count_uses(*total.result, rule) != 2)
    return nullptr;
  const auto remainder = std::ranges::find_if(rule.body, [&](const Literal& literal) {
    return literal.kind == Kind::modulo && literal.arguments[0] == *total.result &&
           literal.arguments[1].kind == Pattern::Kind::ground && is_integer(literal.arguments[1].term) &&
           integer_value(literal.arguments[1].term) > 0;
  });
  return remainder != rule.body.end() ? &*remainder : nullptr;
}

class Expansion {
 public:
  Expansion(Draft& draft, Possibilities& possible) : draft_(draft), possible_(possible), arithmetic_(draft) {}

  void run() {
    for (Rule& rule : draft_.program.rules) {
      // Once it is a table, an operation no longer shows which of its arguments it needs.
      put_filters_after_binders(rule);
      std::vector<Literal> body;
      std::set<const Literal*> remainders;
      for (const Literal& literal : rule.body) remainders.insert(sole_remainder_of(literal, rule));
      for (const Literal& literal : rule.body) {
        if (!remainders.contains(&literal))
          body.push_back(literal.kind > Kind::same ? replace(literal, rule) : literal);
      }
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
    const Literal* remainder = sole_remainder_of(literal, rule);
    if (const std::optional<Pattern>& result = (remainder != nullptr ? *remainder : literal).result)
      columns.push_back(*result);
    const Span span = place_of(literal, rule);
    try {
      const Tuples tuples = possible_.values(rule, columns);
      if (!literal.is_aggregate()) return holds(arithmetic_.cover(literal.kind, tuples, span), columns);
      Aggregate& aggregate = aggregate_like(literal, rule, remainder);
      aggregate.useful.insert(tuples.begin(), tuples.end());
      return holds(aggregate.relation, columns);
    } catch (const LimitError& limit) {
      throw ungroundable(span, "GDL has no numbers, so this needs a table", limit);
    }
  }

  Aggregate& aggregate_like(const Literal& literal, const Rule& rule, const Literal* remainder) {
    std::optional<std::int64_t> modulus;
    if (remainder != nullptr) modulus = integer_value(remainder->arguments[1].term);
    const auto [entry, added] = by_shape_.try_emplace({shape_of(literal), modulus}, aggregates_.size());
    if (!added) return aggregates_[entry->second];
    const gdl::Source& source = *draft_.program.source;
    const Span span = place_of(literal, rule);
    const RelationId relation = draft_.add_relation(
        fmt::format("{}_{}", name_of(literal.kind), aggregates_.size() + 1), literal.needs.size() + 1,
        fmt::format("The {}{} on line {}: {}", name_of(literal.kind),
                    modulus ? fmt::format(" modulo {}", *modulus) : "", source.line_number(span),
                    source.quote(span)));
    aggregates_.push_back({scope_of(rule), literal, span, relation, {}, modulus});
    return aggregates_.back();
  }

  Draft& draft_;
  Possibilities& possible_;
  ArithmeticTables arithmetic_;
  std::vector<Aggregate> aggregates_;
  std::map<std::pair<Shape, std::optional<std::int64_t>>, std::size_t> by_shape_;  // and modulus
};

bool is_worked_out(const gdl::Relation& relation, const gdl::Program& program) {
  if (!relation.helper || relation.timing != gdl::Timing::fixed || relation.recursive) return false;
  return std::ranges::any_of(relation.rules, [&](std::size_t index) {
    return program.rules[index].generated &&
           std::ranges::any_of(program.rules[index].body, [&](const Literal& literal) {
             const gdl::Relation& read = program.relations[literal.relation];
             return literal.reads_relation() && read.helper && read.recursive;
           });
  });
}

}  // namespace

void list_worked_out_relations(Draft& draft) {
  std::optional<Possibilities> possible;
  std::map<RelationId, Tuples> listed;
  for (RelationId id = keyword::count; id < draft.program.relations.size(); ++id) {
    const gdl::Relation& relation = draft.program.relations[id];
    if (!is_worked_out(relation, draft.program)) continue;
    const Span span = draft.program.rules[relation.rules.front()].span;
    try {
      if (!possible) possible.emplace(draft);
      listed[id] = possible->tuples_of(id);
    } catch (const LimitError& limit) {
      throw ungroundable(span, "GDL has no numbers, so this needs a table", limit);
    }
    draft.count_table_facts(listed[id].size(), span);
  }
  std::erase_if(draft.program.rules, [&](const Rule& rule) { return listed.contains(rule.head.relation); });
  for (const auto& [id, tuples] : listed) draft.add_facts(id, tuples);
}

void expand_numbers(Draft& draft, Possibilities& possible) { Expansion(draft, possible).run(); }

}  // namespace ludex::exporting
