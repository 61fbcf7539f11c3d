#include "interpreter/relational/evaluator.h"

#include <fmt/format.h>

#include <bit>
#include <limits>

#include "base/assert.h"
#include "base/stack.h"
#include "gdl/arithmetic.h"
#include "interpreter/faults.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {
namespace {

using gdl::calculate;
using Kind = gdl::Literal::Kind;
using Status = Procedure::Call::Status;

constexpr auto per_state = static_cast<std::size_t>(gdl::Timing::per_state);
constexpr std::uint64_t no_visit = std::numeric_limits<std::uint64_t>::max();

[[gnu::always_inline]] inline bool fits_head(const JoinPlan& plan, const Term* key, Term* registers,
                                             const TermStore& terms) {
  for (const Operand& given : plan.given) {
    if (!match(given, *key++, registers, terms)) return false;
  }
  return true;
}

// Where a proof must move to another stack. The rest is for the conditions of one rule, and for messages.
std::uintptr_t lowest_position_of_a_call() {
  constexpr std::size_t reserve = std::size_t{1} << 20U;
  return std::max(stack_floor() + reserve, stack_position() - usual_stack_bytes);
}

}  // namespace

WorkMeter meter_for_one_state() {
  return {limits::work_per_state,
          fmt::format("evaluating one state takes more than the limit of {} steps of reasoning",
                      limits::work_per_state)};
}

QueryEvaluator::QueryEvaluator(const Database& database, WorkMeter& meter)
    : program_(database.program()), terms_(*program_.terms), meter_(meter), catalog_(database) {}

void QueryEvaluator::forget(gdl::Timing from) {
  for (auto timing = static_cast<std::size_t>(from); timing < epochs_.size(); ++timing) ++epochs_[timing];
  if (from != gdl::Timing::fixed) return;
  fixed_calls_ = 0;
  kind_changed_at_.fill(epochs_[per_state]);
}

void QueryEvaluator::set_state(std::span<const Term> facts) {
  // Fixed relations that are derived on demand would otherwise fill the memory during a long search.
  constexpr std::size_t most_fixed_calls = 1'000'000;
  LUDEX_SLOW_ASSERT(std::ranges::adjacent_find(facts, std::ranges::greater_equal{}) == facts.end());
  FactKinds changed = catalog_.facts().replace(facts);
  if (changed == 0) return;
  forget(fixed_calls_ > most_fixed_calls ? gdl::Timing::fixed : gdl::Timing::per_state);
  for (; changed != 0; changed &= changed - 1)
    kind_changed_at_[std::countr_zero(changed)] = epochs_[per_state];
}

void QueryEvaluator::set_moves(std::span<const Move> moves) {
  LUDEX_ASSERT(moves.size() <= program_.roles.size());
  forget(gdl::Timing::per_move);
  catalog_.moves().clear();
  kinds_of_move_ = 0;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] != no_move) kinds_of_move_ |= catalog_.moves().add(moves[role], program_.roles[role]);
  }
}

Procedure& QueryEvaluator::procedure(gdl::RelationId relation, std::size_t known_arguments) {
  Bound known(known_arguments, true);
  known.resize(program_.relations[relation].arity);
  return catalog_.procedure(relation, known);
}

template <class Body>
void QueryEvaluator::from_outside(const Body& body) {
  lowest_call_ = lowest_position_of_a_call();
  try {
    body();
  } catch (const LimitError& limit) {
    const gdl::Span place = place_of_current_rule();
    abandon_calls();
    faults::throw_at(place, limit, program_);
  } catch (...) {
    abandon_calls();
    throw;
  }
}

// The innermost that the author wrote, or failing that a library's.
gdl::Span QueryEvaluator::place_of_current_rule() const {
  gdl::Span place;
  for (const Frame& frame : std::span(frames_).first(depth_)) {
    if (frame.rule == nullptr || frame.rule->span.length == 0) continue;
    if (place.length == 0 || !program_.source->in_library(frame.rule->span)) place = frame.rule->span;
  }
  return place;
}

// Half-finished calls must not pass for answers later.
void QueryEvaluator::abandon_calls() {
  forget(gdl::Timing::fixed);
  open_calls_.clear();
  depth_ = stacks_ = 0;
}

std::size_t QueryEvaluator::query(Procedure& procedure, std::span<const Term> known,
                                  std::vector<Term>& answers) {
  LUDEX_SLOW_ASSERT(known.size() == procedure.keys.table().width());
  Row called = no_row;
  from_outside([&] { called = call(procedure, known.data()); });
  LUDEX_ASSERT(procedure.calls[called].status == Status::complete && open_calls_.empty());
  answers.clear();
  std::size_t count = 0;
  for (Row row = procedure.calls[called].first_answer; row != no_row;
       row = procedure.next_answer[row], ++count) {
    const Term* answer = procedure.answers[row];
    for (std::size_t column = 1; column < procedure.answers.table().width(); ++column) {
      answers.push_back(answer[column]);
    }
  }
  return count;
}

gdl::Span QueryEvaluator::place_of(gdl::RelationId relation, std::span<const Term> tuple) {
  for (const std::size_t index : program_.relations[relation].rules) {
    const gdl::Rule& rule = program_.rules[index];
    const JoinPlan plan = plan_rule(rule, Bound(tuple.size(), true), catalog_);
    std::vector<Term> registers(plan.registers);
    bool gives = false;
    if (rule.span.length > 0 && fits_head(plan, tuple.data(), registers.data(), terms_))
      for_each_solution(plan.steps, registers.data(), [&] { gives = true; });
    if (gives) return rule.span;
  }
  return {};
}

void QueryEvaluator::for_each_solution(std::span<const JoinStep> steps, Term* registers,
                                       const std::function<void()>& visit) {
  from_outside([&] { solve(steps.data(), steps.data() + steps.size(), registers, visit); });
}

// Visits the step's tuples until `visit` returns true.
template <class Visit>
[[gnu::always_inline]] inline bool QueryEvaluator::any_match(const JoinStep& step, Term* registers,
                                                             const Visit& visit) {
  const auto fits = [&](const Term* tuple) {
    meter_.spend();
    for (const JoinStep::Output& output : step.outputs) {
      if (!match(output.operand, tuple[output.column], registers, terms_)) return false;
    }
    return true;
  };
  Term* const key = registers + step.key_register;
  Term* key_end = key;
  const NewTerms new_terms = step.table != nullptr ? NewTerms::give_no_term : NewTerms::make;
  for (const Operand& operand : step.key) *key_end++ = build(operand, registers, terms_, new_terms);

  if (step.table != nullptr) {
    const TupleTable& table = *step.table;
    step.index->update(table);
    for (Row row = step.index->first(table, key); row != no_row; row = step.index->next(table, key, row)) {
      if (fits(table[row]) && visit()) return true;
    }
    return false;
  }
  // In a recursion the list of answers grows while it is read.
  Procedure& procedure = *step.procedure;
  const Row called = call(procedure, key);
  for (Row row = procedure.calls[called].first_answer; row != no_row; row = procedure.next_answer[row]) {
    if (fits(procedure.answers[row]) && visit()) return true;
  }
  return false;
}

// Calls `visit` for the solutions of the steps, and says whether there was one.
template <class Visit>
bool QueryEvaluator::solve(const JoinStep* step, const JoinStep* end, Term* registers, const Visit& visit) {
  for (; step != end; ++step) {
    if (step->kind == Kind::distinct || step->kind == Kind::same) {
      const bool same = build(step->key[0], registers, terms_) == build(step->key[1], registers, terms_);
      if (same != (step->kind == Kind::same)) return false;
    } else if (step->kind > Kind::fails) {
      return solve_builtin(step, end, registers, visit);
    } else if (step->kind == Kind::fails || step->one_match_is_enough) {
      if (any_match(*step, registers, [] { return true; }) == (step->kind == Kind::fails)) return false;
    } else {
      bool solved = false;
      any_match(*step, registers, [&] {
        solved |= solve(step + 1, end, registers, visit);
        return solved && step->one_solution_is_enough;
      });
      return solved;
    }
  }
  visit();
  return true;
}

template <class Visit>
bool QueryEvaluator::solve_builtin(const JoinStep* step, const JoinStep* end, Term* registers,
                                   const Visit& visit) {
  const auto go_on_with = [&](std::optional<std::int64_t> result) {
    meter_.spend();
    return result && match(step->result, integer_term(*result), registers, terms_) &&
           solve(step + 1, end, registers, visit);
  };
  if (step->kind >= Kind::count) return go_on_with(aggregate(*step, registers));

  const Term left = build(step->key[0], registers, terms_);
  const Term right = build(step->key[1], registers, terms_);
  if (!is_integer(left) || !is_integer(right)) return false;
  std::int64_t a = integer_value(left);
  std::int64_t b = integer_value(right);
  if (step->kind == Kind::less || step->kind == Kind::at_most) {
    return (step->kind == Kind::less ? a < b : a <= b) && solve(step + 1, end, registers, visit);
  }
  if (step->kind != Kind::between) return go_on_with(calculate(step->kind, a, b));

  if (step->result.kind == Operand::Kind::read || step->result.kind == Operand::Kind::constant) {
    const Term known = build(step->result, registers, terms_);
    if (!is_integer(known)) return false;
    a = std::max<std::int64_t>(a, integer_value(known));
    b = std::min<std::int64_t>(b, integer_value(known));
  }
  bool solved = false;
  for (; a <= b && !(solved && step->one_solution_is_enough); ++a) solved |= go_on_with(a);
  return solved;
}

std::optional<std::int64_t> QueryEvaluator::aggregate(const JoinStep& step, Term* registers) {
  if (step.kind == Kind::several) {
    int seen = 0;
    return any_match(step, registers, [&] { return ++seen == 2; }) ? 1 : 0;
  }
  std::optional<std::int64_t> total;
  if (step.kind == Kind::count || step.kind == Kind::sum) total = 0;
  any_match(step, registers, [&] {
    const Term value = build(step.value, registers, terms_);
    if (is_integer(value))
      total = total ? calculate(step.kind, *total, integer_value(value)) : integer_value(value);
    return false;
  });
  return total;
}

Row QueryEvaluator::call(Procedure& procedure, const Term* key) {
  if (procedure.epoch != epochs_[static_cast<std::size_t>(procedure.timing)]) prepare(procedure);
  const auto [row, added] = procedure.keys.insert(key);
  if (added) {
    procedure.calls.emplace_back();
    if (procedure.timing == gdl::Timing::fixed) ++fixed_calls_;
  }
  const Procedure::Call& known = procedure.calls[row];
  // Stratification: only a recursive relation can meet its own unfinished call.
  LUDEX_SLOW_ASSERT(known.status != Status::open || procedure.recursive);
  if (known.status == Status::open) earliest_open_visit_ = std::min(earliest_open_visit_, known.visit);
  if (known.status == Status::stale) derive_on_any_stack(procedure, row, key);
  return row;
}

bool QueryEvaluator::outlives_the_state(const Procedure& procedure) const {
  // Memory that is never cleared must not grow without bound.
  constexpr std::size_t most_calls_kept = 4096;
  if (procedure.timing != gdl::Timing::per_state || procedure.epoch == 0 ||
      procedure.calls.size() > most_calls_kept)
    return false;
  for (FactKinds kinds = procedure.reads; kinds != 0; kinds &= kinds - 1) {
    if (kind_changed_at_[std::countr_zero(kinds)] > procedure.epoch) return false;
  }
  return true;
}

void QueryEvaluator::prepare(Procedure& procedure) {
  if (outlives_the_state(procedure)) {
    procedure.epoch = epochs_[per_state];
    return;
  }
  const std::vector<std::size_t>& rules = program_.relations[procedure.relation].rules;
  while (procedure.plans.size() < rules.size()) {
    const gdl::Rule& rule = program_.rules[rules[procedure.plans.size()]];
    meter_.spend(rule.body.size() * rule.body.size());
    procedure.plans.push_back(plan_rule(rule, procedure.known, catalog_));
    procedure.registers = std::max(procedure.registers, procedure.plans.back().registers);
  }
  procedure.epoch = epochs_[static_cast<std::size_t>(procedure.timing)];
  procedure.keys.clear();
  procedure.calls.clear();
  procedure.answers.clear();
  procedure.next_answer.clear();
}

// A proof can be as deep as a successor table is long. When the stack runs low, a new thread lends its own.
void QueryEvaluator::derive_on_any_stack(Procedure& procedure, Row call, const Term* key) {
  if (stack_position() > lowest_call_) {
    if (procedure.recursive) return derive_to_fixed_point(procedure, call, key);
    apply_rules(procedure, call, key);
    procedure.calls[call].status = Status::complete;
    return;
  }
  if (++stacks_ * usual_stack_bytes >= limits::proof_bytes) {
    throw LimitError(fmt::format("the proof of {} nests deeper than fits in the limit of {} MiB",
                                 program_.relations[procedure.relation].name, limits::proof_bytes >> 20U));
  }
  constexpr std::uint64_t work_of_a_thread = 1000;
  meter_.spend(work_of_a_thread);
  const std::uintptr_t lowest_here = lowest_call_;
  run_on_new_stack(usual_stack_bytes, [&] {
    lowest_call_ = lowest_position_of_a_call();
    derive_on_any_stack(procedure, call, key);
  });
  lowest_call_ = lowest_here;
  --stacks_;
}

void QueryEvaluator::derive_to_fixed_point(Procedure& procedure, Row call, const Term* key) {
  const std::uint64_t visit = ++visits_;
  const std::uint64_t earliest_outside = earliest_open_visit_;
  const std::size_t first_inside = open_calls_.size();
  const auto close_calls_inside = [&](Status status) {
    for (; open_calls_.size() > first_inside; open_calls_.pop_back()) {
      open_calls_.back().first->calls[open_calls_.back().second].status = status;
    }
  };
  procedure.calls[call].status = Status::open;
  procedure.calls[call].visit = visit;

  for (;;) {
    earliest_open_visit_ = no_visit;
    const std::uint64_t answers_before = recursive_answers_;
    apply_rules(procedure, call, key);
    // A call with nothing left to derive can have only one answer.
    const bool proved =
        procedure.answers.table().width() == 1 && procedure.calls[call].first_answer != no_row;

    if (earliest_open_visit_ < visit) {
      // The recursion began further out, and is repeated from there.
      earliest_open_visit_ = std::min(earliest_open_visit_, earliest_outside);
      if (!proved) return static_cast<void>(open_calls_.emplace_back(&procedure, call));
      procedure.calls[call].status = Status::complete;
      return;
    }
    const bool settled = earliest_open_visit_ == no_visit || recursive_answers_ == answers_before;
    close_calls_inside(settled ? Status::complete : Status::stale);
    if (settled || proved) break;
  }
  procedure.calls[call].status = Status::complete;
  earliest_open_visit_ = earliest_outside;
}

void QueryEvaluator::apply_rules(Procedure& procedure, Row call, const Term* key) {
  const std::size_t answer_width = procedure.answers.table().width();
  if (depth_ == frames_.size()) frames_.emplace_back();
  const std::size_t depth = depth_++;
  frames_[depth].rule = nullptr;
  std::vector<Term>& frame = frames_[depth].registers;
  if (frame.size() < procedure.registers + answer_width) frame.resize(procedure.registers + answer_width);
  Term* const registers = frame.data();
  Term* const answer = registers + procedure.registers;
  answer[0] = row_as_term(call);

  meter_.spend(1 + procedure.plans.size());
  for (const JoinPlan& plan : procedure.plans) {
    if (plan.needs_a_move != every_kind && (plan.needs_a_move & kinds_of_move_) == 0) continue;
    if (std::ranges::any_of(plan.needs_rows, [](const TupleTable* table) { return table->size() == 0; }))
      continue;
    if (!fits_head(plan, key, registers, terms_)) continue;
    frames_[depth].rule = plan.rule;
    const bool solved = solve(plan.steps.data(), plan.steps.data() + plan.steps.size(), registers, [&] {
      Term* column = answer;
      for (const Operand& operand : plan.derived) *++column = build(operand, registers, terms_);
      add_answer(procedure, call, answer);
    });
    if (solved && answer_width == 1) break;
  }
  --depth_;
}

void QueryEvaluator::add_answer(Procedure& procedure, Row call, const Term* answer) {
  const auto [row, added] = procedure.answers.insert(answer);
  if (!added) return;
  LUDEX_SLOW_ASSERT(row == procedure.next_answer.size() && procedure.calls[call].status != Status::complete);
  procedure.next_answer.push_back(no_row);
  Procedure::Call& known = procedure.calls[call];
  (known.first_answer == no_row ? known.first_answer : procedure.next_answer[known.last_answer]) = row;
  known.last_answer = row;
  if (procedure.recursive) ++recursive_answers_;
}

}  // namespace ludex::relational
