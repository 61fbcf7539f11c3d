#include "interpreter/export/draft.h"

#include <algorithm>

#include "gdl/analysis/dependencies.h"

namespace ludex::exporting {

Literal holds(RelationId relation, Patterns arguments) {
  Literal literal;
  literal.relation = relation;
  literal.arguments = std::move(arguments);
  return literal;
}

Literal fails(RelationId relation, Patterns arguments) {
  Literal literal = holds(relation, std::move(arguments));
  literal.kind = Literal::Kind::fails;
  return literal;
}

Literal distinct(Pattern a, Pattern b) {
  Literal literal;
  literal.kind = Literal::Kind::distinct;
  literal.arguments = {std::move(a), std::move(b)};
  return literal;
}

Pattern number(std::int64_t value) { return Pattern::of_term(integer_term(value)); }

Pattern compound(Term functor, Patterns arguments) {
  return {Pattern::Kind::compound, functor, 0, std::move(arguments), {}};
}

Patterns joined(Patterns first, const Patterns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Patterns as_patterns(const std::vector<gdl::Variable>& variables) {
  Patterns patterns;
  for (const gdl::Variable variable : variables) patterns.push_back(Pattern::of_variable(variable));
  return patterns;
}

Rule scope_of(const Rule& rule) {
  Rule scope;
  scope.variable_count = rule.variable_count;
  scope.variable_names = rule.variable_names;
  return scope;
}

Pattern new_variable(Rule& scope, std::string name) {
  scope.variable_names.resize(scope.variable_count);
  scope.variable_names.push_back(std::move(name));
  return Pattern::of_variable(scope.variable_count++);
}

Span place_of(const Literal& literal, const Rule& rule) {
  return literal.span.length > 0 ? literal.span : rule.span;
}

Draft::Draft(gdl::Program original, const ExportLimits& bounds, gdl::Diagnostics& diagnostics)
    : program(std::move(original)),
      limits(bounds),
      notes(diagnostics),
      idle_move(terms().symbol("(noop)")),
      copy_function(terms().symbol("(copy)")) {}

bool Draft::is_read(RelationId relation) const {
  return std::ranges::any_of(program.rules, [&](const Rule& rule) {
    return std::ranges::any_of(rule.body, [&](const Literal& literal) {
      return literal.reads_relation() && literal.relation == relation;
    });
  });
}

bool Draft::is_role(Term term) const { return std::ranges::count(program.roles, term) > 0; }

std::optional<Term> Draft::chance_role() const {
  return program.chance == no_term ? std::nullopt : std::optional(program.chance);
}

std::vector<Tuple> Draft::sorted(const Tuples& tuples) const {
  std::vector<Tuple> list(tuples.begin(), tuples.end());
  const auto before = [&](Term a, Term b) { return std::is_lt(terms().compare(a, b)); };
  std::ranges::sort(list, [&](const Tuple& a, const Tuple& b) {
    return std::ranges::lexicographical_compare(a, b, before);
  });
  return list;
}

RelationId Draft::add_relation(std::string name, std::size_t arity, const std::string& remark) {
  const RelationId relation = program.add_relation(std::move(name), arity);
  if (!remark.empty()) add_remark(relation, remark);
  return relation;
}

void Draft::add_remark(RelationId relation, const std::string& remark) {
  std::string& text = remarks[relation];
  text += (text.empty() ? "" : "\n") + remark;
}

void Draft::add_rule(const Rule& scope, Literal head, std::vector<Literal> body) {
  Rule rule = scope_of(scope);
  rule.generated = true;
  rule.head = std::move(head);
  rule.body = std::move(body);
  rule.trace_variables();
  program.rules.push_back(std::move(rule));
}

void Draft::add_facts(RelationId relation, const Tuples& tuples) {
  for (const Tuple& tuple : sorted(tuples)) {
    Patterns arguments;
    for (const Term term : tuple) arguments.push_back(Pattern::of_term(term));
    add_rule({}, holds(relation, std::move(arguments)), {});
  }
}

void Draft::count_table_facts(std::size_t facts, Span cause) {
  table_facts_ += facts;
  if (table_facts_ <= limits.table_facts) return;
  throw Obstacle(cause,
                 fmt::format("with the values that this can have, the tables pass the limit of {} facts",
                             limits.table_facts));
}

RelationId Draft::add_table(std::string name, std::size_t arity, const Tuples& tuples, Span cause,
                            const std::string& remark) {
  count_table_facts(tuples.size(), cause);
  const RelationId relation = add_relation(std::move(name), arity, remark);
  add_facts(relation, tuples);
  return relation;
}

RelationId Draft::set_apart(RelationId relation, std::string name) {
  const RelationId apart = add_relation(std::move(name), program.relations[relation].arity);
  if (auto remark = remarks.extract(relation)) remarks[apart] = remark.mapped();
  for (Rule& rule : program.rules) {
    if (rule.head.relation == relation) rule.head.relation = apart;
    for (Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == relation) literal.relation = apart;
    }
  }
  return apart;
}

RelationId Draft::set_apart_and_forward(RelationId relation, std::string name) {
  const RelationId apart = set_apart(relation, std::move(name));
  Rule scope;
  Patterns arguments;
  std::vector<Literal> body;
  if (program.relations[relation].arity == 2) {
    arguments.push_back(new_variable(scope, "role"));
    body.push_back(holds(keyword::role, arguments));
  }
  if (program.relations[relation].arity > 0) arguments.push_back(new_variable(scope, "x"));
  body.push_back(holds(apart, arguments));
  add_rule(scope, holds(relation, arguments), std::move(body));
  add_remark(relation, fmt::format("The rules for {} stand above under another name.",
                                   program.relations[relation].name));
  return apart;
}

void Draft::analyse() {
  for (Rule& rule : program.rules) rule.trace_variables();
  gdl::analyse_dependencies(program);
}

}  // namespace ludex::exporting
