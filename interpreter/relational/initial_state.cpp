#include "interpreter/relational/initial_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "interpreter/faults.h"
#include "interpreter/list_faults.h"

namespace ludex::relational {
namespace {

// The number of values that the literal gives to a variable, if it is a constant range or a listed domain.
std::optional<double> size_of_domain(const gdl::Literal& literal, const Database& database) {
  if (literal.gives.size() != 1) return std::nullopt;
  const std::vector<gdl::Pattern>& arguments = literal.arguments;
  if (literal.kind == gdl::Literal::Kind::between && is_integer(arguments[0].term) &&
      is_integer(arguments[1].term))
    return std::max(0.0, 1.0 + integer_value(arguments[1].term) - integer_value(arguments[0].term));
  const bool is_domain = literal.kind == gdl::Literal::Kind::holds && arguments.size() == 1 &&
                         arguments[0].kind == gdl::Pattern::Kind::variable;
  const FixedRelation* listed = is_domain ? database.fixed(literal.relation) : nullptr;
  return listed != nullptr ? std::optional<double>(listed->tuples.size()) : std::nullopt;
}

void refuse_if_plainly_too_large(const gdl::Rule& rule, const Database& database) {
  double facts = 1;
  std::set<gdl::Variable> sized;
  for (const gdl::Literal& literal : rule.body) {
    const std::optional<double> size = size_of_domain(literal, database);
    // A declaration's other conditions only choose each fact's value.
    if (!size && rule.generated) continue;
    if (!size || !sized.insert(literal.gives.front()).second) return;
    if (std::ranges::count(rule.head.needs, literal.gives.front()) > 0 || *size == 0) facts *= *size;
  }
  if (facts <= static_cast<double>(limits::rows_per_table)) return;
  throw faults::Placed<LimitError>(
      rule.span,
      fmt::format("this gives the initial state {:.0f} facts, more than the limit of {}", facts,
                  limits::rows_per_table),
      *database.program().source);
}

// A fact from a state file has no place.
gdl::Span place_of_start(Term fact, QueryEvaluator& evaluator) {
  const gdl::RelationId given = evaluator.catalog().database().program().given_start;
  const gdl::Span place = evaluator.place_of(given, {&fact, 1});
  return place.length > 0 ? place : evaluator.place_of(gdl::keyword::init, {&fact, 1});
}

void check_domains(const gdl::Program& program, QueryEvaluator& evaluator) {
  std::vector<Term> broken;
  if (!program.bad_start || evaluator.query(evaluator.procedure(*program.bad_start, 0), {}, broken) == 0)
    return;
  const Term fact = program.terms->arguments(broken.front()).front();
  if (faults::is_miscounted(broken.front(), *program.terms)) {
    const auto list = std::ranges::find(program.declared_variables, program.terms->functor(fact),
                                        &gdl::DeclaredVariable::functor);
    throw faults::Placed<RuleFault>(
        list->declaration,
        fmt::format(
            "the game starts with {}, whose size does not match its items, or whose positions have a gap",
            program.terms->text(fact)),
        *program.source);
  }
  throw faults::Placed<RuleFault>(
      place_of_start(fact, evaluator),
      fmt::format("the game starts with {}, which is outside its declared range", program.terms->text(fact)),
      *program.source);
}

void check_single_values(const State& state, const gdl::Program& program, QueryEvaluator& evaluator) {
  const TermStore& terms = *program.terms;
  // The arguments that were seen of each var, and the fact that had them.
  std::map<std::pair<Term, std::size_t>, std::pair<TupleSet, std::vector<Term>>> seen;
  for (const gdl::DeclaredVariable& variable : program.declared_variables) {
    if (variable.has_value)
      seen.try_emplace({variable.functor, variable.arity + 1}, TupleSet(variable.arity), std::vector<Term>{});
  }
  for (const Term fact : state.facts()) {
    const auto variable = seen.find({terms.functor(fact), terms.arguments(fact).size()});
    if (variable == seen.end()) continue;
    auto& [keys, facts] = variable->second;
    const auto [row, added] = keys.insert(terms.arguments(fact).data());
    if (!added) {
      const gdl::Span later = std::ranges::max(place_of_start(facts[row], evaluator),
                                               place_of_start(fact, evaluator), {}, &gdl::Span::offset);
      throw faults::Placed<RuleFault>(later,
                                      fmt::format("a var has one value, but the game starts with both of {}",
                                                  faults::list_some({facts[row], fact}, terms)),
                                      *program.source);
    }
    facts.push_back(fact);
  }
}

}  // namespace

void refuse_huge_start(gdl::RelationId relation, const Database& database) {
  const gdl::Program& program = database.program();
  if (relation != gdl::keyword::init && relation != gdl::keyword::setup && relation != program.given_start)
    return;
  for (const std::size_t rule : program.relations[relation].rules)
    refuse_if_plainly_too_large(program.rules[rule], database);
}

void derive_initial_state(QueryEvaluator& evaluator, GameTraits& traits) {
  const gdl::Program& program = *traits.program;
  std::vector<Term> facts;
  evaluator.query(evaluator.procedure(gdl::keyword::init, 0), {}, facts);
  traits.initial_state = State(std::move(facts));
  evaluator.query(evaluator.procedure(gdl::keyword::setup, 0), {}, traits.setup_facts);
  std::ranges::sort(traits.setup_facts);
  check_domains(program, evaluator);
  check_single_values(traits.initial_state, program, evaluator);
}

}  // namespace ludex::relational
