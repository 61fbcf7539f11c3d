#include "interpreter/ground/numbers/exclusive_rows.h"

#include <algorithm>

namespace ludex::relational {
namespace {

bool follows_from(const gdl::Pattern& pattern, const std::vector<gdl::Variable>& key) {
  return std::ranges::all_of(gdl::variables_of({pattern}),
                             [&](gdl::Variable variable) { return std::ranges::count(key, variable) > 0; });
}

std::set<std::pair<Term, std::size_t>> vars_with_values(const gdl::Program& program) {
  std::set<std::pair<Term, std::size_t>> vars;
  for (const gdl::DeclaredVariable& variable : program.declared_variables) {
    if (variable.has_value) vars.emplace(variable.functor, variable.arity + 1);
  }
  return vars;
}

}  // namespace

// And the key has all its other arguments.
bool ExclusiveRows::is_value_of_a_var(const gdl::Pattern& fact, const std::vector<gdl::Variable>& key) const {
  return fact.kind == gdl::Pattern::Kind::compound &&
         vars_with_values(program_).contains({fact.term, fact.arguments.size()}) &&
         std::all_of(fact.arguments.begin(), fact.arguments.end() - 1,
                     [&](const gdl::Pattern& argument) { return follows_from(argument, key); });
}

bool ExclusiveRows::determines(const gdl::Literal& literal, const std::vector<gdl::Variable>& key,
                               gdl::Variable variable) {
  const std::vector<gdl::Pattern>& arguments = literal.arguments;
  if (literal.relation == gdl::keyword::is_true) return is_value_of_a_var(arguments[0], key);
  if (literal.relation == gdl::keyword::does) return follows_from(arguments[0], key);
  // The chase tells totals apart by their relations, which only the infix syntax makes afresh for each.
  if (!program_.infix) return false;
  const auto column = std::ranges::find_if(arguments, [&](const gdl::Pattern& argument) {
    return std::ranges::count(gdl::variables_of({argument}), variable) > 0;
  });
  gdl::Chase::Columns given;
  for (const gdl::Pattern& argument : arguments) given.push_back(follows_from(argument, key));
  return chase().determines(literal.relation, given, static_cast<std::size_t>(column - arguments.begin()));
}

bool ExclusiveRows::gives_one_weight(gdl::RelationId keyword) {
  return program_.infix && chase().determines(keyword, {true, true}, 2);
}

gdl::Chase& ExclusiveRows::chase() {
  if (chase_) return *chase_;
  chase_.emplace(program_, vars_with_values(program_));
  for (const gdl::Rule& rule : program_.rules) {
    if (rule.head.relation == gdl::keyword::weight || rule.head.relation == gdl::keyword::preference)
      chase_->add_rule(rule);
  }
  return *chase_;
}

}  // namespace ludex::relational
