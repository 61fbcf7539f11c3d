#include "interpreter/relational/plan.h"

#include <boost/container/small_vector.hpp>

namespace ludex::relational {

Operand compile_operand(const gdl::Pattern& pattern, Bound& bound) {
  Operand operand{Operand::Kind::constant, pattern.term, pattern.variable, {}};
  if (pattern.kind == gdl::Pattern::Kind::variable) {
    operand.kind = bound[pattern.variable] ? Operand::Kind::read : Operand::Kind::write;
    bound[pattern.variable] = true;
  } else if (pattern.kind == gdl::Pattern::Kind::compound) {
    operand.kind = Operand::Kind::compound;
    for (const gdl::Pattern& argument : pattern.arguments) {
      operand.arguments.push_back(compile_operand(argument, bound));
    }
  }
  return operand;
}

bool match_compound(const Operand& operand, Term term, Term* registers, const TermStore& terms) {
  const std::span<const Term> arguments = terms.arguments(term);
  if (terms.functor(term) != operand.term || arguments.size() != operand.arguments.size()) return false;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (!match(operand.arguments[index], arguments[index], registers, terms)) return false;
  }
  return true;
}

Term build_compound(const Operand& operand, const Term* registers, TermStore& terms, NewTerms new_terms) {
  boost::container::small_vector<Term, 8> values;
  for (const Operand& argument : operand.arguments)
    values.push_back(build(argument, registers, terms, new_terms));
  const std::span<const Term> arguments(values.data(), values.size());
  return new_terms == NewTerms::make ? terms.compound(operand.term, arguments)
                                     : terms.find(operand.term, arguments);
}

}  // namespace ludex::relational
