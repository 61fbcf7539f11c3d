#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gdl/program.h"
#include "interpreter/relational/table.h"

// Rules planned as nested-loop joins over registers. Register n holds the rule's variable n.
namespace ludex::relational {

// Which variables have a value at some point of a plan.
using Bound = std::vector<bool>;

// A pattern that knows which of its variables are bound.
struct Operand {
  enum class Kind : std::uint8_t { constant, read, write, compound };

  Kind kind = Kind::constant;
  Term term = no_term;  // the constant, or the functor
  gdl::Variable variable = 0;
  std::vector<Operand> arguments;
};

// Marks the pattern's variables as bound.
Operand compile_operand(const gdl::Pattern& pattern, Bound& bound);

bool match_compound(const Operand& operand, Term term, Term* registers, const TermStore& terms);
inline bool match(const Operand& operand, Term term, Term* registers, const TermStore& terms) {
  if (operand.kind == Operand::Kind::write) {
    registers[operand.variable] = term;
    return true;
  }
  if (operand.kind == Operand::Kind::compound) return match_compound(operand, term, registers, terms);
  return term == (operand.kind == Operand::Kind::constant ? operand.term : registers[operand.variable]);
}

// A term that was never made is in no table, so a lookup need not make it.
enum class NewTerms : bool { make, give_no_term };

Term build_compound(const Operand& operand, const Term* registers, TermStore& terms, NewTerms new_terms);
inline Term build(const Operand& operand, const Term* registers, TermStore& terms,
                  NewTerms new_terms = NewTerms::make) {
  if (operand.kind == Operand::Kind::read) return registers[operand.variable];
  if (operand.kind == Operand::Kind::constant) return operand.term;
  return build_compound(operand, registers, terms, new_terms);
}

// A set of kinds of fact, by functor. Past 64 kinds, several share a bit.
using FactKinds = std::uint64_t;
inline constexpr FactKinds every_kind = ~FactKinds{0};

struct Procedure;
struct QueryCode;

// One literal. Its tuples come from `table` if they are stored, and from `procedure` if they are derived.
struct JoinStep {
  struct Output {
    Column column;
    Operand operand;
  };

  gdl::Literal::Kind kind = gdl::Literal::Kind::holds;
  const TupleTable* table = nullptr;
  Index* index = nullptr;
  Procedure* procedure = nullptr;

  std::vector<Operand> key;     // the arguments that are known beforehand
  std::vector<Output> outputs;  // the other arguments
  Operand result;
  Operand value;

  bool one_match_is_enough = false;     // nothing later reads what this step binds
  bool one_solution_is_enough = false;  // the head is already settled before this step

  // The code of each join from here that QueryEvaluator::for_each_solution has run.
  mutable std::vector<std::shared_ptr<QueryCode>> compiled;
};

struct JoinPlan {
  const gdl::Rule* rule = nullptr;
  std::vector<Operand> given;  // the head's arguments that the caller knows
  std::vector<JoinStep> steps;
  std::vector<Operand> derived;  // its other arguments
  std::size_t registers = 0;

  void add(JoinStep step) { steps.push_back(std::move(step)); }
};

}  // namespace ludex::relational
