#include "interpreter/relational/evaluator.h"

#include <fmt/format.h>

#include <limits>

#include "base/assert.h"
#include "base/stack.h"
#include "interpreter/faults.h"
#include "interpreter/relational/code/join_compiler.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {
namespace {

using gdl::Timing;
using Status = Procedure::Status;

constexpr std::uint64_t no_visit = std::numeric_limits<std::uint64_t>::max();

struct BlameOnFailure {
  ~BlameOnFailure() {
    if (clause != nullptr) context.blame(*clause);
  }

  RunContext& context;
  const JoinClause* clause;  // null once it has run
};

[[gnu::always_inline]] inline void forget_calls(Procedure& procedure) {
  procedure.calls.clear();
  procedure.answers.clear();
}

}  // namespace

WorkMeter meter_for_one_state() {
  return {limits::work_per_state,
          fmt::format("evaluating one state takes more than the limit of {} steps of reasoning",
                      limits::work_per_state)};
}

QueryEvaluator::QueryEvaluator(const Database& database, WorkMeter& meter, HotJoins hot_joins)
    : program_(database.program()),
      catalog_(database),
      context_{*this, meter, *program_.terms, catalog_.facts()},
      hot_joins_(hot_joins) {}

void QueryEvaluator::begin_asking() {
  // Below this a proof must move to another stack. The rest is for the conditions of one rule, and for
  // messages.
  constexpr std::size_t reserve = std::size_t{1} << 20U;
  context_.lowest_call = std::max(stack_floor() + reserve, stack_position() - usual_stack_bytes);
}

// Half-finished calls must not pass for answers later.
void QueryEvaluator::abandon_and_rethrow() {
  for (const Timing timing : {Timing::fixed, Timing::per_state, Timing::per_move}) forget(timing);
  open_calls_.clear();
  saved_frames_.clear();
  stacks_ = recursion_depth_ = 0;
  const JoinClause* blamed = std::exchange(context_.blamed, nullptr);
  try {
    throw;
  } catch (const LimitError& limit) {
    faults::throw_at(blamed != nullptr ? blamed->place : gdl::Span{}, limit, program_);
  }
}

void QueryEvaluator::forget(Timing timing) {
  Procedure* procedure = std::exchange(context_.remembering[static_cast<std::size_t>(timing)], nullptr);
  for (; procedure != nullptr; procedure = procedure->next_remembering) forget_calls(*procedure);
  if (timing == Timing::fixed) fixed_calls_ = 0;
}

void QueryEvaluator::forget_readers_of(FactKinds changed) {
  // Memory that no change clears would otherwise grow without bound during a long search.
  constexpr std::size_t most_fixed_calls = 1'000'000;
  constexpr std::size_t most_calls_kept = 4096;
  if (changed == 0) return;
  if (fixed_calls_ > most_fixed_calls) forget(Timing::fixed);
  forget(Timing::per_move);
  for (Procedure** link = &context_.remembering[static_cast<std::size_t>(Timing::per_state)];
       *link != nullptr;) {
    Procedure& procedure = **link;
    if ((procedure.reads & changed) == 0 && procedure.calls.size() <= most_calls_kept) {
      link = &procedure.next_remembering;
    } else {
      forget_calls(procedure);
      *link = procedure.next_remembering;
    }
  }
}

void QueryEvaluator::set_state(std::span<const Term> facts) {
  LUDEX_SLOW_ASSERT(std::ranges::adjacent_find(facts, std::ranges::greater_equal{}) == facts.end());
  asking([&] { forget_readers_of(catalog_.facts().replace(facts)); });
}

void QueryEvaluator::set_moves(std::span<const Move> moves) {
  LUDEX_ASSERT(moves.size() <= program_.roles.size());
  forget(Timing::per_move);
  catalog_.moves().clear();
  FactKinds kinds = 0;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] != no_move) kinds |= catalog_.moves().add(moves[role], program_.roles[role]);
  }
  // A rule that needs no move has every kind, and must not be passed over.
  context_.kinds_of_move = kinds != 0 ? kinds : every_kind;
}

// A persistent program has `next` too, but this spends nothing on the facts that stay.
void QueryEvaluator::propose_changes() {
  const gdl::RelationId kept = program_.persistent ? gdl::keyword::added : gdl::keyword::next;
  if (!keeps_) keeps_ = compile_changes(kept, JoinOp::Code::keep, catalog_, context_.meter);
  catalog_.facts().begin_proposal();
  run_clauses(*keeps_);
  if (!program_.persistent) return catalog_.facts().drop_the_rest();
  if (!drops_) drops_ = compile_changes(gdl::keyword::deleted, JoinOp::Code::drop, catalog_, context_.meter);
  run_clauses(*drops_);
}

void QueryEvaluator::list_next_state(std::vector<Term>& facts) {
  asking([&] {
    propose_changes();
    catalog_.facts().list_proposed(facts);
  });
}

void QueryEvaluator::enter_next_state() {
  asking([&] {
    propose_changes();
    forget_readers_of(catalog_.facts().accept_proposal());
  });
}

Procedure& QueryEvaluator::procedure(gdl::RelationId relation, std::size_t known_arguments) {
  Bound known(known_arguments, true);
  known.resize(program_.relations[relation].arity);
  return catalog_.procedure(relation, known);
}

std::size_t QueryEvaluator::query(Procedure& procedure, std::span<const Term> known,
                                  std::vector<Term>& answers) {
  LUDEX_SLOW_ASSERT(known.size() == procedure.calls.width());
  Row row = no_row;
  asking([&] { row = ask(procedure, known.data()); });
  LUDEX_ASSERT(open_calls_.empty());
  answers.clear();
  std::size_t count = 0;
  for (; row != no_row; row = procedure.next_answer(row), ++count) {
    const Term* answer = procedure.answers[row];
    for (std::size_t column = 1; column < procedure.answers.width(); ++column)
      answers.push_back(answer[column]);
  }
  return count;
}

void QueryEvaluator::list_legal_moves(Term role, std::vector<Term>& moves) {
  // If rules ask the same question, its answers are worth tabling.
  if (legal_.code) {
    for (Row row = ask(legal_, &role); row != no_row; row = legal_.next_answer(row))
      moves.push_back(legal_.answers[row][1]);
    return;
  }
  if (!move_listing_) move_listing_ = compile_move_listing(catalog_, context_.meter);
  for (const auto& list : move_listing_->lists) list->rows.clear();
  run_clauses(*move_listing_, 0, &role);
  for (const auto& list : move_listing_->lists) {
    const TupleSet& rows = list->rows;
    if (rows.size() == 0) continue;
    moves.resize(moves.size() + rows.size());
    const std::span<Term> made = std::span(moves).last(rows.size());
    with_width(rows.width(), [&]<std::size_t Width>() {
      TermCache* const cache = list->cache;
      for (Row row = 0; row < made.size(); ++row)
        made[row] =
            cache != nullptr ? cache->get<Width>(rows[row], context_.terms, NewTerms::make) : *rows[row];
    });
  }
}

gdl::Span QueryEvaluator::place_of(gdl::RelationId relation, std::span<const Term> tuple) {
  for (const std::size_t index : program_.relations[relation].rules) {
    const gdl::Rule& rule = program_.rules[index];
    const JoinPlan plan = plan_rule(rule, Bound(tuple.size(), true), catalog_);
    std::vector<Term> registers(plan.registers);
    const auto fits = [&](const Operand& given, Term term) {
      return match(given, term, registers.data(), context_.terms);
    };
    bool gives = false;
    if (rule.span.length > 0 && std::ranges::equal(plan.given, tuple, fits))
      for_each_solution(plan.steps, registers.data(), [&] { gives = true; });
    if (gives) return rule.span;
  }
  return {};
}

void QueryEvaluator::for_each_solution(std::span<const JoinStep> steps, Term* registers,
                                       const std::function<void()>& visit) {
  asking([&] {
    if (steps.empty()) return visit();
    auto& compiled = steps.front().compiled;
    const auto known = std::ranges::find(compiled, steps.size(), &QueryCode::steps);
    QueryCode& query = known != compiled.end()
                           ? **known
                           : *compiled.emplace_back(compile_query(steps, catalog_, context_.meter));
    for (Index* index : query.indexes) index->update();
    Term* const frame = query.code.frame();
    for (const auto& [variable, slot] : query.inputs) frame[slot] = registers[variable];
    query.registers = registers;
    query.visit = &visit;
    query.code.ops.front().run(query.code.ops.data(), frame, context_);
  });
}

void QueryEvaluator::throw_failure() { std::rethrow_exception(std::exchange(context_.failure, nullptr)); }

void QueryEvaluator::run_clauses(JoinCode& code, Row call, const Term* key) {
  // Assembling costs about as much as it would have saved by then.
  constexpr std::uint64_t runs_before_hot = 100;
  // A failure is thrown afresh at each level of machine code, which would be slow from deep in a recursion.
  constexpr std::size_t deepest_recursion = 256;
  if (++code.runs == runs_before_hot && hot_joins_ == HotJoins::assembled)
    machine_code_.assemble(code, context_);
  if (code.machine_code != nullptr && recursion_depth_ <= deepest_recursion) {
    unless_failed(code.machine_code(call, key));
    return;
  }
  // The code has one frame, so a run of it that has not ended must get its values back.
  Term* const frame = code.frame();
  const std::size_t saved = code.slots.size() - code.constants;
  const bool may_be_running = code.procedure != nullptr && code.procedure->recursive;
  if (may_be_running) saved_frames_.insert(saved_frames_.end(), frame, frame + saved);
  frame[0] = row_as_term(call);
  copy_tuple<any_width>(key, code.key_width, frame + 1);
  interpret_clauses(code);
  if (!may_be_running) return;
  std::copy_n(saved_frames_.data() + saved_frames_.size() - saved, saved, frame);
  saved_frames_.resize(saved_frames_.size() - saved);
}

void QueryEvaluator::interpret_clauses(JoinCode& code) {
  context_.meter.spend(1 + code.clauses.size());
  const FactKinds moves = context_.kinds_of_move;
  const FactKinds absent = catalog_.facts().kinds_absent();
  for (const JoinClause& clause : code.clauses) {
    if ((clause.needs_a_move & moves) == 0 || (clause.needs_facts & absent) != 0) continue;
    BlameOnFailure guard{context_, &clause};
    const JoinOp* first = &code.ops[clause.first_op];
    const bool solved = first->run(first, code.frame(), context_);
    guard.clause = nullptr;
    if (code.one_solution_is_enough && solved) break;
  }
}

Row QueryEvaluator::call(Procedure& procedure, const Term* key) {
  const auto [row, added] = procedure.calls.insert(key);
  if (added || procedure.status(row) != Status::complete) derive(procedure, row, added);
  return procedure.first_answer(row);
}

void QueryEvaluator::derive(Procedure& procedure, Row call, bool is_new) {
  if (is_new) {
    Procedure*& list = context_.remembering[static_cast<std::size_t>(procedure.timing)];
    if (call == 0) procedure.next_remembering = std::exchange(list, &procedure);
    std::fill_n(procedure.calls.notes(call), Procedure::status_note, row_as_term(no_row));
    procedure.set_status(call, Status::stale);
    if (procedure.timing == Timing::fixed) ++fixed_calls_;
  } else if (procedure.status(call) == Status::open) {
    // Stratification: only a recursive relation can meet its own unfinished call.
    LUDEX_SLOW_ASSERT(procedure.recursive);
    earliest_open_visit_ = std::min(earliest_open_visit_, procedure.visits[call]);
    return;
  }
  if (stack_position() <= context_.lowest_call) return derive_on_a_new_stack(procedure, call);
  if (!procedure.code) procedure.code = compile_procedure(procedure, catalog_, context_.meter);
  if (procedure.recursive) return derive_to_fixed_point(procedure, call);
  const Row first = procedure.answers.size();
  run_clauses(*procedure.code, call, procedure.calls[call]);
  procedure.end_answers(call, first);
  procedure.set_status(call, Status::complete);
}

// A proof can be as deep as a successor table is long. When the stack runs low, a new thread lends its own.
[[gnu::noinline]] void QueryEvaluator::derive_on_a_new_stack(Procedure& procedure, Row call) {
  if (++stacks_ * usual_stack_bytes >= limits::proof_bytes) {
    throw LimitError(fmt::format("the proof of {} nests deeper than fits in the limit of {} MiB",
                                 program_.relations[procedure.relation].name, limits::proof_bytes >> 20U));
  }
  constexpr std::uint64_t work_of_a_thread = 1000;
  context_.meter.spend(work_of_a_thread);
  const std::uintptr_t lowest_here = context_.lowest_call;
  run_on_new_stack(usual_stack_bytes, [&] {
    begin_asking();
    derive(procedure, call, false);
  });
  context_.lowest_call = lowest_here;
  --stacks_;
}

[[gnu::noinline]] void QueryEvaluator::derive_to_fixed_point(Procedure& procedure, Row call) {
  const std::uint64_t visit = ++visits_;
  const std::uint64_t earliest_outside = earliest_open_visit_;
  const std::size_t first_inside = open_calls_.size();
  const auto close_calls_inside = [&](Status status) {
    for (; open_calls_.size() > first_inside; open_calls_.pop_back()) {
      open_calls_.back().first->set_status(open_calls_.back().second, status);
    }
  };
  procedure.set_status(call, Status::open);
  if (procedure.visits.size() <= call) procedure.visits.resize(call + 1);
  procedure.visits[call] = visit;

  for (;;) {
    earliest_open_visit_ = no_visit;
    const std::uint64_t answers_before = context_.recursive_answers;
    ++recursion_depth_;
    run_clauses(*procedure.code, call, procedure.calls[call]);
    --recursion_depth_;
    // A call with nothing left to derive can have only one answer.
    const bool proved = procedure.answers.width() == 1 && procedure.first_answer(call) != no_row;

    if (earliest_open_visit_ < visit) {
      // The recursion began further out, and is repeated from there.
      earliest_open_visit_ = std::min(earliest_open_visit_, earliest_outside);
      if (!proved) return static_cast<void>(open_calls_.emplace_back(&procedure, call));
      procedure.set_status(call, Status::complete);
      return;
    }
    const bool settled = earliest_open_visit_ == no_visit || context_.recursive_answers == answers_before;
    close_calls_inside(settled ? Status::complete : Status::stale);
    if (settled || proved) break;
  }
  procedure.set_status(call, Status::complete);
  earliest_open_visit_ = earliest_outside;
}

}  // namespace ludex::relational
