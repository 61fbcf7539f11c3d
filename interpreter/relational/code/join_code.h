#pragma once

#include <array>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "base/deadline.h"
#include "interpreter/relational/plan.h"

// Joins as lists of operations, each of which runs the next once for each of its solutions. Every value has a
// slot in a frame, and the constants are there too.
namespace ludex::relational {

class FactTables;
class QueryEvaluator;
struct FunctorTable;

using FrameSlot = std::int32_t;

// The start of one rule's operations.
struct JoinClause {
  FactKinds needs_a_move;  // of one of these kinds
  FactKinds needs_facts;   // of all these kinds
  gdl::Span place;
  std::uint32_t first_op;
  bool is_the_authors;  // and not a library's
};

// What the joins of one evaluator share.
struct RunContext {
  // Machine code counts its work down from here, and then hands it to the meter.
  static constexpr std::int32_t full_fuel = 4096;

  void charge_for_fuel() {
    meter.spend(static_cast<std::uint64_t>(full_fuel - std::exchange(fuel, full_fuel)));
  }
  // For each clause that a failure leaves. The innermost that the author wrote is blamed, or else a
  // library's.
  void blame(const JoinClause& clause) {
    if (clause.place.length > 0 && (blamed == nullptr || !blamed->is_the_authors)) blamed = &clause;
  }

  QueryEvaluator& evaluator;
  WorkMeter& meter;
  TermStore& terms;
  FactTables& facts;

  std::int32_t fuel = full_fuel;
  FactKinds kinds_of_move = every_kind;
  std::uintptr_t lowest_call = 0;           // on the stack in use
  std::array<Procedure*, 3> remembering{};  // for each Timing, a list of those that remember any call
  std::uint64_t recursive_answers = 0;
  std::optional<std::int64_t> total = std::nullopt;  // of the innermost aggregate
  std::exception_ptr failure = nullptr;              // which cannot be thrown through machine code
  const JoinClause* blamed = nullptr;
};

// The latest terms made with one functor. It is quicker than the store, which is large and shared.
struct TermCache {
  TermCache(Term name, std::size_t arity) : functor(name), terms(arity, 1) {}

  template <std::size_t Width, class Tuple>
  [[gnu::always_inline]] Term get(const Tuple& arguments, TermStore& store, NewTerms new_terms) {
    if (const Row row = terms.find<Width>(arguments); row != no_row) [[likely]]
      return *terms.notes(row);
    return ask_the_store(arguments, store, new_terms);
  }

  Term functor;
  TupleSet terms;  // the arguments, with the term as a note

 private:
  template <class Tuple>
  [[gnu::noinline]] Term ask_the_store(Tuple arguments, TermStore& store, NewTerms new_terms) {
    missed_.resize(terms.width());
    copy_tuple<any_width>(arguments, missed_.size(), missed_.data());
    return fetch_missed(store, new_terms);
  }
  Term fetch_missed(TermStore& store, NewTerms new_terms);

  std::vector<Term> missed_;
};

// Terms with one functor, which are made later and all at once, so that their look-ups overlap.
struct TermList {
  // Up to this many rows, it is quicker to let them repeat.
  static constexpr Row most_repeating = 4096;

  TermCache* cache;  // null if each row is a whole term
  TupleSet rows;
};

struct JoinOp {
  enum class Code : std::uint8_t {
    // The inputs are the key. With Matches::each, the output is the whole row.
    scan,
    search,
    call,

    builtin,  // of any `kind` that reads no relation; with a third input, `between` tests that
    pack,     // makes a compound term
    find,     // gives no_term instead of making one
    unpack,   // the inputs are a term and the functor that it must have

    // These start a block, which runs before the operations after it, and ends as shown.
    test,
    succeed,
    aggregate,
    accumulate,

    // The ends of a join.
    answer,
    keep,  // a row of `facts`, or if that is null, a whole fact
    drop,
    collect,
    visit,
  };
  // What a look-up or a test asks for.
  enum class Matches : std::uint8_t { each, some, none };
  // It returns whether it reached the end of the join. That counts only where one solution is enough.
  using Function = bool (*)(const JoinOp* op, Term* frame, RunContext& context);
  static constexpr std::size_t most_inputs_in_place = widest_unrolled;

  [[nodiscard]] std::span<const FrameSlot> inputs() const {
    return {many_inputs != nullptr ? many_inputs : few_inputs.data(), width};
  }

  Function run = nullptr;
  union {
    const TupleTable* table = nullptr;
    const Index* index;
    Procedure* procedure;
    TermCache* cache;
    FunctorTable* facts;
    TermList* list;
    const QueryCode* query;
  };
  std::array<FrameSlot, most_inputs_in_place> few_inputs{};
  const FrameSlot* many_inputs = nullptr;
  std::uint32_t width = 0;  // the number of inputs
  FrameSlot output = 0;     // the first of a run of slots
  std::uint32_t size = 0;   // of a block, in operations; or of a compound term
  Code code = Code::succeed;
  Matches matches = Matches::each;
  gdl::Literal::Kind kind = gdl::Literal::Kind::holds;
  bool one_solution_is_enough = false;
};

// What machine code returns in place of a row when it has set RunContext::failure.
inline constexpr Row failed_row = no_row - 1;

// The code of some rules.
struct JoinCode {
  [[nodiscard]] Term* frame() { return slots.data() + constants; }
  [[nodiscard]] std::span<const JoinOp> ops_of(std::size_t clause) const {
    const std::size_t end = clause + 1 < clauses.size() ? clauses[clause + 1].first_op : ops.size();
    return std::span(ops).first(end).subspan(clauses[clause].first_op);
  }

  std::vector<JoinClause> clauses;
  std::vector<JoinOp> ops;
  std::vector<Term> slots;  // the constants have negative numbers
  std::size_t constants = 0;
  std::vector<std::vector<FrameSlot>> long_inputs;
  Procedure* procedure = nullptr;                // that it finds the answers of, if any
  std::size_t key_width = 0;                     // the frame starts with the row of a call, and then its key
  std::vector<std::unique_ptr<TermList>> lists;  // that it collects into
  bool one_solution_is_enough = false;

  std::uint64_t runs = 0;
  // Runs the clauses, for a procedure's call if there is one. Returns 0 or failed_row.
  Row (*machine_code)(Row call, const Term* key) = nullptr;
};

// A join whose variables come from a caller's registers, and go back to them.
struct QueryCode {
  using Copy = std::pair<gdl::Variable, FrameSlot>;

  std::size_t steps = 0;
  JoinCode code;
  std::vector<Copy> inputs;
  std::vector<Copy> outputs;
  std::vector<Index*> indexes;

  // Of the run in progress.
  Term* registers = nullptr;
  const std::function<void()>* visit = nullptr;
};

// A derived relation, called with certain arguments known. It remembers its calls and their answers.
struct alignas(64) Procedure {
  // An open call is part of a recursion that is still running. A stale one may lack answers.
  enum class Status : std::uint8_t { stale, open, complete };
  enum CallNote : std::uint8_t { first_answer_note, last_answer_note, status_note, call_notes };
  // Makes a call, and returns its first answer or failed_row.
  using Entry = Row (*)(Procedure* procedure, const Term* key, RunContext* context);

  Procedure(gdl::RelationId id, const gdl::Relation& relation, Bound known_arguments, std::size_t known_count)
      : calls(known_count, call_notes),
        answers(1 + known_arguments.size() - known_count, 1),
        relation(id),
        timing(relation.timing),
        recursive(relation.recursive),
        known(std::move(known_arguments)) {}

  Row first_answer(Row call) { return term_as_row(calls.notes(call)[first_answer_note]); }
  Row next_answer(Row answer) { return term_as_row(*answers.notes(answer)); }
  // Without recursion a call's answers are made one after another, so each is linked to the next row at once.
  // This ends the list that began at `first`.
  void end_answers(Row call, Row first) {
    if (first == answers.size()) return;
    calls.notes(call)[first_answer_note] = row_as_term(first);
    *answers.notes(answers.size() - 1) = row_as_term(no_row);
  }
  Status status(Row call) { return static_cast<Status>(calls.notes(call)[status_note]); }
  void set_status(Row call, Status status) { calls.notes(call)[status_note] = static_cast<Term>(status); }

  TupleSet calls;    // the known arguments
  TupleSet answers;  // the call's row, then the derived arguments; the note is the call's next answer
  Procedure* next_remembering = nullptr;
  FactKinds reads = 0;
  Entry entry = nullptr;        // if it has machine code
  Entry inner_entry = nullptr;  // for other machine code, which has set its registers

  gdl::RelationId relation;
  gdl::Timing timing;
  bool recursive;
  std::optional<JoinCode> code;       // made at the first call
  std::vector<std::uint64_t> visits;  // for each open call
  Bound known;
};

}  // namespace ludex::relational
