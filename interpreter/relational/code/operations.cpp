#include "interpreter/relational/code/operations.h"

#include <cstring>

#include "base/assert.h"
#include "gdl/arithmetic.h"
#include "interpreter/relational/evaluator.h"

namespace ludex::relational {
namespace {

using Kind = gdl::Literal::Kind;
using Code = JoinOp::Code;
using Matches = JoinOp::Matches;

template <std::size_t Width>
struct OpInputs {
  const JoinOp* op;
  const Term* frame;

  Term operator[](std::size_t index) const {
    return frame[Width == any_width ? op->many_inputs[index] : op->few_inputs[index]];
  }
};

[[gnu::always_inline]] inline bool go_on(const JoinOp* op, Term* frame, RunContext& context) {
  return op[1].run(op + 1, frame, context);
}

[[gnu::always_inline]] inline bool go_on_after_block(const JoinOp* op, Term* frame, RunContext& context) {
  return go_on(op + op->size, frame, context);
}

// Says whether the search may stop.
[[gnu::always_inline]] inline bool go_on_with_row(const JoinOp* op, const TupleTable& table, Row row,
                                                  Term* frame, RunContext& context) {
  context.meter.spend();
  // What spills over lands in slots that have yet to be written.
  if (table.width() <= TupleTable::readable) [[likely]] {
    std::memcpy(frame + op->output, table[row], TupleTable::readable * sizeof(Term));
  } else {
    std::copy_n(table[row], table.width(), frame + op->output);
  }
  const bool solved = go_on(op, frame, context);
  return op->one_solution_is_enough && solved;
}

template <Matches Wanted>
[[gnu::always_inline]] inline bool go_on_if(bool found, const JoinOp* op, Term* frame, RunContext& context) {
  if (found) context.meter.spend();
  return found == (Wanted == Matches::some) && go_on(op, frame, context);
}

[[gnu::always_inline]] inline bool go_on_with_integer(std::int64_t value, const JoinOp* op, Term* frame,
                                                      RunContext& context) {
  context.meter.spend();
  // The check is repeated here to keep a call out of the usual case.
  const bool fits = value >= -largest_integer && value <= largest_integer;
  frame[op->output] = fits ? Term{static_cast<std::uint32_t>(value) | 0x8000'0000U} : integer_term(value);
  return go_on(op, frame, context);
}

template <Matches Wanted>
bool run_scan(const JoinOp* op, Term* frame, RunContext& context) {
  const TupleTable& table = *op->table;
  if constexpr (Wanted != Matches::each) return go_on_if<Wanted>(table.size() > 0, op, frame, context);
  for (Row row = table.size(); row-- > 0;) {
    if (go_on_with_row(op, table, row, frame, context)) return true;
  }
  return false;
}

template <std::size_t Width, Matches Wanted>
bool run_search(const JoinOp* op, Term* frame, RunContext& context) {
  const Index& index = *op->index;
  const OpInputs<Width> key{op, frame};
  Row row = index.first<Width>(key);
  if constexpr (Wanted != Matches::each) return go_on_if<Wanted>(row != no_row, op, frame, context);
  for (; row != no_row; row = index.next<Width>(key, row)) {
    if (go_on_with_row(op, index.table(), row, frame, context)) return true;
  }
  return false;
}

template <std::size_t Width, Matches Wanted>
bool run_call(const JoinOp* op, Term* frame, RunContext& context) {
  Procedure& procedure = *op->procedure;
  const auto [call, added] = procedure.calls.insert<Width>(OpInputs<Width>{op, frame});
  if (added || procedure.status(call) != Procedure::Status::complete)
    context.evaluator.derive(procedure, call, added);
  Row row = procedure.first_answer(call);
  if constexpr (Wanted != Matches::each) return go_on_if<Wanted>(row != no_row, op, frame, context);
  // In a recursion the list of answers grows while it is read.
  for (; row != no_row; row = procedure.next_answer(row)) {
    if (go_on_with_row(op, procedure.answers.table(), row, frame, context)) return true;
  }
  return false;
}

template <Kind Builtin>
bool run_builtin(const JoinOp* op, Term* frame, RunContext& context) {
  const Term left = frame[op->few_inputs[0]];
  const Term right = frame[op->few_inputs[1]];
  if constexpr (Builtin == Kind::same || Builtin == Kind::distinct)
    return (left == right) == (Builtin == Kind::same) && go_on(op, frame, context);
  if (!is_integer(left) || !is_integer(right)) return false;
  const std::int64_t a = integer_value(left);
  const std::int64_t b = integer_value(right);
  if constexpr (Builtin == Kind::less || Builtin == Kind::at_most) {
    return (Builtin == Kind::less ? a < b : a <= b) && go_on(op, frame, context);
  } else if constexpr (Builtin == Kind::between) {
    for (std::int64_t value = a; value <= b; ++value) {
      if (go_on_with_integer(value, op, frame, context) && op->one_solution_is_enough) return true;
    }
    return false;
  } else {
    const std::optional<std::int64_t> result = gdl::calculate(Builtin, a, b);
    return result && go_on_with_integer(*result, op, frame, context);
  }
}

bool run_within(const JoinOp* op, Term* frame, RunContext& context) {
  const OpInputs<3> inputs{op, frame};
  return is_integer(inputs[0]) && is_integer(inputs[1]) && is_integer(inputs[2]) &&
         go_on_if<Matches::some>(integer_value(inputs[0]) <= integer_value(inputs[2]) &&
                                     integer_value(inputs[2]) <= integer_value(inputs[1]),
                                 op, frame, context);
}

template <std::size_t Width, NewTerms Making>
bool run_pack(const JoinOp* op, Term* frame, RunContext& context) {
  frame[op->output] = op->cache->get<Width>(OpInputs<Width>{op, frame}, context.terms, Making);
  return go_on(op, frame, context);
}

bool run_unpack(const JoinOp* op, Term* frame, RunContext& context) {
  const Term term = frame[op->few_inputs[0]];
  const std::span<const Term> arguments = context.terms.arguments(term);
  if (arguments.size() != op->size || context.terms.functor(term) != frame[op->few_inputs[1]]) return false;
  Term* output = frame + op->output;
  for (const Term argument : arguments) *output++ = argument;
  return go_on(op, frame, context);
}

template <Matches Wanted>
bool run_test_block(const JoinOp* op, Term* frame, RunContext& context) {
  return go_on(op, frame, context) == (Wanted == Matches::some) && go_on_after_block(op, frame, context);
}

bool run_aggregate_block(const JoinOp* op, Term* frame, RunContext& context) {
  std::optional<std::int64_t> total;
  if (op->kind != Kind::min && op->kind != Kind::max) total = 0;
  std::swap(total, context.total);
  go_on(op, frame, context);
  std::swap(total, context.total);
  context.meter.spend();
  if (!total) return false;
  frame[op->output] = integer_term(op->kind == Kind::several ? *total / 2 : *total);
  return go_on_after_block(op, frame, context);
}

bool run_accumulate(const JoinOp* op, Term* frame, RunContext& context) {
  std::optional<std::int64_t>& total = context.total;
  if (op->kind == Kind::several) return ++*total == 2;
  if (const Term value = frame[op->few_inputs[0]]; is_integer(value))
    total = total ? gdl::calculate(op->kind, *total, integer_value(value)) : integer_value(value);
  return false;
}

template <std::size_t Width>
bool run_answer(const JoinOp* op, Term* frame, RunContext& context) {
  Procedure& procedure = *op->procedure;
  const auto [row, added] = procedure.answers.insert<Width>(OpInputs<Width>{op, frame});
  if (!added) return true;
  if (!procedure.recursive) {
    *procedure.answers.notes(row) = row_as_term(row + 1);
    return true;
  }
  const Row call = term_as_row(procedure.answers[row][0]);
  *procedure.answers.notes(row) = row_as_term(no_row);
  Term* const notes = procedure.calls.notes(call);
  const Row last = term_as_row(std::exchange(notes[Procedure::last_answer_note], row_as_term(row)));
  (last == no_row ? notes[Procedure::first_answer_note] : *procedure.answers.notes(last)) = row_as_term(row);
  ++context.recursive_answers;
  return true;
}

template <std::size_t Width, Code Change>
bool run_change_row(const JoinOp* op, Term* frame, RunContext& context) {
  if constexpr (Change == Code::keep) {
    context.facts.keep<Width>(*op->facts, OpInputs<Width>{op, frame});
  } else {
    context.facts.drop<Width>(*op->facts, OpInputs<Width>{op, frame});
  }
  return true;
}

template <Code Change>
bool run_change_whole_fact(const JoinOp* op, Term* frame, RunContext& context) {
  const Term fact = frame[op->few_inputs[0]];
  Change == Code::keep ? context.facts.keep(fact) : context.facts.drop(fact);
  return true;
}

template <std::size_t Width>
bool run_collect(const JoinOp* op, Term* frame, RunContext& /*context*/) {
  op->list->rows.insert<Width>(OpInputs<Width>{op, frame});
  return true;
}

bool run_visit(const JoinOp* op, Term* frame, RunContext& /*context*/) {
  for (const auto& [variable, slot] : op->query->outputs) op->query->registers[variable] = frame[slot];
  (*op->query->visit)();
  return true;
}

template <Matches Wanted>
JoinOp::Function function_that_matches(const JoinOp& op) {
  if (op.code == Code::scan) return run_scan<Wanted>;
  if (op.code == Code::test) return run_test_block<Wanted>;
  return with_width(op.width, [&]<std::size_t Width>() {
    return op.code == Code::search ? run_search<Width, Wanted> : run_call<Width, Wanted>;
  });
}

JoinOp::Function function_of_builtin(const JoinOp& op) {
  switch (op.kind) {
    case Kind::distinct: return run_builtin<Kind::distinct>;
    case Kind::same: return run_builtin<Kind::same>;
    case Kind::less: return run_builtin<Kind::less>;
    case Kind::at_most: return run_builtin<Kind::at_most>;
    case Kind::add: return run_builtin<Kind::add>;
    case Kind::subtract: return run_builtin<Kind::subtract>;
    case Kind::multiply: return run_builtin<Kind::multiply>;
    case Kind::divide: return run_builtin<Kind::divide>;
    case Kind::modulo: return run_builtin<Kind::modulo>;
    case Kind::smaller: return run_builtin<Kind::smaller>;
    case Kind::larger: return run_builtin<Kind::larger>;
    default:
      LUDEX_ASSERT(op.kind == Kind::between);
      return op.width == 2 ? run_builtin<Kind::between> : run_within;
  }
}

template <Code Change>
JoinOp::Function function_of_change(const JoinOp& op) {
  if (op.facts == nullptr) return run_change_whole_fact<Change>;
  return with_width(op.width, []<std::size_t Width>() { return run_change_row<Width, Change>; });
}

}  // namespace

Term TermCache::fetch_missed(TermStore& store, NewTerms new_terms) {
  constexpr std::size_t most_cached = 8192;
  const Term term =
      new_terms == NewTerms::make ? store.compound(functor, missed_) : store.find(functor, missed_);
  if (term == no_term) return term;
  if (terms.size() == most_cached) terms.clear();
  return *terms.notes(terms.insert(missed_.data()).first) = term;
}

JoinOp::Function function_for(const JoinOp& op) {
  switch (op.code) {
    case Code::builtin: return function_of_builtin(op);
    case Code::pack:
      return with_width(op.width, []<std::size_t Width>() { return run_pack<Width, NewTerms::make>; });
    case Code::find:
      return with_width(op.width,
                        []<std::size_t Width>() { return run_pack<Width, NewTerms::give_no_term>; });
    case Code::unpack: return run_unpack;
    case Code::succeed: return [](const JoinOp*, Term*, RunContext&) { return true; };
    case Code::aggregate: return run_aggregate_block;
    case Code::accumulate: return run_accumulate;
    case Code::answer: return with_width(op.width, []<std::size_t Width>() { return run_answer<Width>; });
    case Code::keep: return function_of_change<Code::keep>(op);
    case Code::drop: return function_of_change<Code::drop>(op);
    case Code::collect: return with_width(op.width, []<std::size_t Width>() { return run_collect<Width>; });
    case Code::visit: return run_visit;
    default:
      if (op.matches == Matches::each) return function_that_matches<Matches::each>(op);
      return op.matches == Matches::some ? function_that_matches<Matches::some>(op)
                                         : function_that_matches<Matches::none>(op);
  }
}

}  // namespace ludex::relational
