#include "ui/scene/bounding_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/formula.h"

namespace ludex::scene {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::Pattern;
using Kind = Literal::Kind;

// Each total doubles the rules for what may hold.
constexpr std::size_t most_totals = 10;

Bound opposite(Bound bound) { return bound == Bound::must ? Bound::may : Bound::must; }

Literal builtin(Kind kind, std::vector<Pattern> arguments, std::optional<Pattern> result = {}) {
  return {kind, 0, std::move(arguments), std::move(result), {}, {}, {}, {}};
}

}  // namespace

BoundingRules::BoundingRules(const gdl::Program& rules, std::span<const gdl::RelationId> roots)
    : program_(std::make_shared<gdl::Program>(rules)) {
  const std::vector<bool> needed = gdl::relations_beneath(rules, {roots.begin(), roots.end()});
  for (gdl::RelationId id = 0; id < rules.relations.size(); ++id) {
    const gdl::Relation& relation = rules.relations[id];
    changes_.push_back(relation.timing != gdl::Timing::fixed);
    twins_.push_back({id, id});
    if (!changes_[id] || !needed[id]) continue;
    for (gdl::RelationId& twin : twins_[id]) twin = program_->add_relation(relation.name, relation.arity);
  }
  program_->rules.clear();
  for (const gdl::Rule& rule : rules.rules) {
    if (!needed[rule.head.relation]) continue;
    if (!changes_[rule.head.relation]) {
      program_->rules.push_back(rule);
      continue;
    }
    const auto totals = static_cast<std::size_t>(std::ranges::count_if(
        rule.body, [&](const Literal& part) { return part.is_aggregate() && changes_[part.relation]; }));
    if (totals > most_totals) throw LimitError(fmt::format("a rule has over {} totals", most_totals));
    add_twin(rule, Bound::must, 0);
    for (std::size_t unsettled = 0; unsettled < std::size_t{1} << totals; ++unsettled)
      add_twin(rule, Bound::may, unsettled);
  }
  gdl::analyse_dependencies(*program_);
  for (gdl::RelationId id = 0; id < needed.size(); ++id) {
    if (needed[id] && rules.relations[id].used_in_play) program_->relations[id].used_in_play = true;
  }
}

Term BoundingRules::marked(std::string_view what, Bound bound) const {
  return program_->terms->symbol(fmt::format("${} {}", bound == Bound::must ? "must" : "may", what));
}

std::array<Term, 2> BoundingRules::encode(Term fact, Bound bound) const {
  TermStore& terms = *program_->terms;
  const Term name = marked("be " + terms.text(terms.functor(fact)), bound);
  return {terms.compound(marked("hold", bound), std::array{fact}),
          terms.arguments(fact).empty() ? name : terms.compound(name, terms.arguments(fact))};
}

Term BoundingRules::encode(Term role, Term move, Bound bound) const {
  return program_->terms->compound(marked("do", bound), std::array{role, move});
}

Literal BoundingRules::bounded(Literal literal, Bound bound) const {
  TermStore& terms = *program_->terms;
  if (literal.relation != keyword::is_true && literal.relation != keyword::does) {
    literal.relation = twin(literal.relation, bound);
    return literal;
  }
  const Pattern subject = literal.arguments.back();
  Term name = marked(literal.relation == keyword::does ? "do" : "hold", bound);
  if (literal.relation == keyword::is_true && subject.kind != Pattern::Kind::variable) {
    name = marked("be " + terms.text(terms.functor(subject.term)), bound);
    literal.arguments = gdl::arguments_of(subject, terms);
  }
  literal.relation = keyword::is_true;
  literal.arguments = {gdl::make_compound(name, literal.arguments, literal.span, terms)};
  return literal;
}

// Bit n of `unsettled_totals` says that this twin is for when the rule's nth total is in doubt.
void BoundingRules::add_twin(const gdl::Rule& rule, Bound bound, std::size_t unsettled_totals) {
  gdl::Rule twin = rule;
  twin.head = bounded(rule.head, bound);
  twin.body.clear();
  for (const Literal& literal : rule.body) {
    if (!literal.reads_relation() || !changes_[literal.relation]) {
      twin.body.push_back(literal);
    } else if (literal.is_aggregate()) {
      add_total(literal, unsettled_totals % 2 == 0, twin);
      unsettled_totals /= 2;
    } else {
      twin.body.push_back(bounded(literal, literal.kind == Kind::fails ? opposite(bound) : bound));
    }
  }
  twin.variable_names.resize(twin.variable_count);
  twin.trace_variables();
  program_->rules.push_back(std::move(twin));
}

// A total is settled if as many tuples may hold as must. Otherwise it may be anything between two limits.
void BoundingRules::add_total(const Literal& total, bool settled, gdl::Rule& rule) const {
  const auto fresh = [&] { return Pattern::of_variable(rule.variable_count++); };
  const auto measure = [&](Kind kind, Bound bound) {
    Literal part = bounded(total, bound);
    part.kind = kind;
    part.result = fresh();
    if (kind == Kind::count) part.value = Pattern::of_term(integer_term(1));
    return *rule.body.emplace_back(std::move(part)).result;
  };
  const auto compute = [&](Kind kind, const Pattern& a, const Pattern& b) {
    return *rule.body.emplace_back(builtin(kind, {a, b}, fresh())).result;
  };
  const Pattern certain = measure(Kind::count, Bound::must);
  const Pattern possible = measure(Kind::count, Bound::may);
  rule.body.push_back(builtin(settled ? Kind::at_most : Kind::less,
                              settled ? std::vector{possible, certain} : std::vector{certain, possible}));
  if (settled) {
    rule.body.push_back(bounded(total, Bound::must));
    return;
  }
  std::vector<Pattern> limits = {certain, possible};
  if (total.kind == Kind::several) {
    limits = {measure(Kind::several, Bound::must), measure(Kind::several, Bound::may)};
  } else if (total.kind != Kind::count) {
    limits = {measure(Kind::min, Bound::may), measure(Kind::max, Bound::may)};
  }
  if (total.kind == Kind::sum) {
    const Pattern zero = Pattern::of_term(integer_term(0));
    const Pattern known = measure(Kind::sum, Bound::must);
    const Pattern doubtful = compute(Kind::subtract, possible, certain);
    const auto extreme = [&](Kind side, const Pattern& value) {
      return compute(Kind::add, known, compute(Kind::multiply, doubtful, compute(side, value, zero)));
    };
    limits = {extreme(Kind::smaller, limits[0]), extreme(Kind::larger, limits[1])};
  }
  rule.body.push_back(builtin(Kind::between, limits, total.result));
}

}  // namespace ludex::scene
