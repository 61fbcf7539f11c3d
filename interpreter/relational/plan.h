#pragma once

#include <cstdint>
#include <vector>

#include "gdl/program.h"
#include "interpreter/relational/table.h"

// Rules compiled to nested-loop joins over registers. Register n holds the rule's variable n.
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

  std::vector<Operand> key;      // the arguments that are known beforehand
  std::size_t key_register = 0;  // where their values are put
  std::vector<Output> outputs;   // the other arguments
  Operand result;
  Operand value;

  bool one_match_is_enough = false;     // nothing later reads what this step binds
  bool one_solution_is_enough = false;  // the head is already settled before this step
};

struct JoinPlan {
  const gdl::Rule* rule = nullptr;
  std::vector<Operand> given;  // the head's arguments that the caller knows
  std::vector<JoinStep> steps;
  std::vector<const TupleTable*> needs_rows;  // of facts; if one is empty, the rule cannot apply
  FactKinds needs_a_move = every_kind;        // of one of these kinds
  std::vector<Operand> derived;               // its other arguments
  std::size_t registers = 0;

  void add(JoinStep step) {
    step.key_register = registers;
    registers += step.key.size();
    steps.push_back(std::move(step));
  }
};

// A derived relation, called with certain arguments known. It remembers its calls and their answers.
struct Procedure {
  struct Call {
    // An open call is part of a recursion that is still running. A stale one may lack answers.
    enum class Status : std::uint8_t { stale, open, complete };

    Status status = Status::stale;
    Row first_answer = no_row;
    Row last_answer = no_row;
    std::uint64_t visit = 0;
  };

  Procedure(gdl::RelationId id, const gdl::Relation& relation, Bound known_arguments, std::size_t known_count)
      : relation(id),
        timing(relation.timing),
        recursive(relation.recursive),
        known(std::move(known_arguments)),
        keys(known_count),
        answers(1 + known.size() - known_count) {}

  gdl::RelationId relation;
  gdl::Timing timing;
  bool recursive;
  FactKinds reads = 0;
  Bound known;
  std::vector<JoinPlan> plans;  // made at the first call
  std::size_t registers = 0;

  std::uint64_t epoch = 0;
  TupleSet keys;
  std::vector<Call> calls;  // one for each key
  TupleSet answers;         // the call's row, then the derived arguments
  std::vector<Row> next_answer;
};

}  // namespace ludex::relational
