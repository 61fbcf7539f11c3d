#include "interpreter/relational/code/clause_assembler.h"

#include <numeric>

#include "interpreter/relational/code/operations.h"

namespace ludex::relational {
namespace {

using x86::eax;
using x86::rax;

Row refuel(RunContext* context) noexcept {
  return catching(*context, [&] { return context->charge_for_fuel(), Row{0}; });
}

Row run_lone_op(const JoinOp* op, Term* frame, RunContext* context) noexcept {
  return catching(*context, [&] { return op->run(op, frame, *context) ? Row{0} : no_row; });
}

// Null unless the term has this functor and arity.
const Term* arguments_if(Term term, Term functor, std::uint32_t arity, const TermStore* terms) noexcept {
  const std::span<const Term> arguments = terms->arguments(term);
  return arguments.size() == arity && terms->functor(term) == functor ? arguments.data() : nullptr;
}

}  // namespace

ClauseAssembler::ClauseAssembler(TableAssembler& out, JoinCode& code, RunContext& context, LoneOps& lone_ops)
    : out_(out), frame_(code.frame()), context_(context), lone_ops_(lone_ops) {
  for (const JoinOp& op : code.ops) frame_start_ = std::max(frame_start_, static_cast<FrameSlot>(op.width));
  const auto slots = static_cast<FrameSlot>(code.slots.size() - code.constants - TupleTable::readable);
  locals_start_ = (frame_start_ + slots + 3) / 4 * 16;
  // No loop or aggregate has more than two locals.
  const auto has_locals = [](const JoinOp& op) {
    return op.code == JoinOp::Code::aggregate || op.kind == gdl::Literal::Kind::between ||
           (op.code <= JoinOp::Code::call && op.matches == JoinOp::Matches::each);
  };
  std::ptrdiff_t most = 0;
  for (std::size_t clause = 0; clause < code.clauses.size(); ++clause)
    most = std::max(most, std::ranges::count_if(code.ops_of(clause), has_locals));
  stack_bytes_ = locals_start_ + 16 * static_cast<std::int32_t>(most);
}

x86::Mem ClauseAssembler::new_local() {
  return x86::ptr(x86::rsp, std::exchange(stack_used_, stack_used_ + 8));
}

ClauseAssembler::Values ClauseAssembler::inputs_of(const JoinOp& op) const {
  Values values;
  for (const FrameSlot input : op.inputs()) {
    values.push_back(input < 0 ? TableAssembler::Value(TableAssembler::immediate(bits_of(frame_[input])))
                               : slot(input));
  }
  return values;
}

void ClauseAssembler::spend() { out_.dec(out_.at(context_.fuel)); }

void ClauseAssembler::spend_and_check(std::size_t units) {
  const Label back = out_.label();
  out_.sub(out_.at(context_.fuel), units);
  out_.js(out_.rare_path([this, back, failed = failed_] {
    out_.mov(x86::rdi, x86::rbp);
    call_out(refuel, failed);
    out_.jmp(back);
  }));
  out_.bind(back);
}

// The flags are left to say "above" for no_row.
void ClauseAssembler::check_result(Label failed) {
  out_.cmp(eax, TableAssembler::immediate(failed_row));
  out_.je(failed);
}

// As the first arguments of a call: rsi points to them, and rdx to the context.
void ClauseAssembler::pass_inputs(const JoinOp& op) {
  std::int32_t place = 0;
  for (const TableAssembler::Value& value : inputs_of(op))
    out_.store(x86::dword_ptr(x86::rsp, 4 * place++), value);
  out_.mov(x86::rsi, x86::rsp);
  out_.mov(x86::rdx, x86::rbp);
}

void ClauseAssembler::run_alone(const JoinOp& op, Label retry, Label failed) {
  LoneOp& lone = lone_ops_.emplace_back();
  auto& [copy, end] = lone.ops;
  copy = op;
  copy.output += frame_start_;
  std::iota(copy.few_inputs.begin(), copy.few_inputs.end(), 0);
  if (op.many_inputs != nullptr) {
    lone.many_inputs.resize(op.width);
    std::iota(lone.many_inputs.begin(), lone.many_inputs.end(), 0);
    copy.many_inputs = lone.many_inputs.data();
  }
  end.run = function_for(end);
  pass_inputs(op);
  out_.load_address(x86::rdi, &copy);
  call_out(run_lone_op, failed);
  out_.ja(retry);
}

asmjit::Label ClauseAssembler::rarely_run_alone(const JoinOp& op, Label then) {
  return out_.rare_path([this, &op, then, retry = exits_.retry, failed = failed_] {
    run_alone(op, retry, failed);
    out_.jmp(then);
  });
}

void ClauseAssembler::write(std::span<const JoinOp> clause, const std::optional<Label>& solved) {
  slots_read_.clear();
  for (const JoinOp& op : clause) slots_read_.insert(op.inputs().begin(), op.inputs().end());
  stack_used_ = locals_start_;
  const Label end = out_.label();
  write_join(clause, {end, solved.value_or(end)}, end);
}

void ClauseAssembler::write_join(std::span<const JoinOp> ops, Exits exits, Label following) {
  const Exits outer_exits = std::exchange(exits_, exits);
  std::vector<LoopEnd> outer_loops = std::exchange(loop_ends_, {});
  for (const JoinOp* op = ops.data(); op < ops.data() + ops.size(); ++op) {
    write_op(*op);
    if (op->code == JoinOp::Code::test || op->code == JoinOp::Code::aggregate) op += op->size;
  }
  Label destination = exits_.solved;
  const auto arrive_at = [&](Label place) {
    if (destination.id() != place.id()) out_.jmp(destination);
    out_.bind(place);
  };
  for (; !loop_ends_.empty(); loop_ends_.pop_back()) {
    arrive_at(loop_ends_.back().next);
    loop_ends_.back().write();
    destination = loop_ends_.back().exit;
  }
  arrive_at(following);
  exits_ = outer_exits;
  loop_ends_ = std::move(outer_loops);
}

void ClauseAssembler::write_op(const JoinOp& op) {
  switch (op.code) {
    case JoinOp::Code::scan: return scan(op);
    case JoinOp::Code::search: return search(op);
    case JoinOp::Code::call: return call(op);
    case JoinOp::Code::builtin: return builtin(op);
    case JoinOp::Code::pack:
    case JoinOp::Code::find: return pack(op);
    case JoinOp::Code::test: return test(op);
    case JoinOp::Code::succeed: return;
    case JoinOp::Code::aggregate: return aggregate(op);
    case JoinOp::Code::accumulate: return accumulate(op);
    case JoinOp::Code::answer: return answer(op);
    case JoinOp::Code::collect: return collect(op);
    case JoinOp::Code::keep: return keep(op);
    case JoinOp::Code::drop: return drop(op);
    case JoinOp::Code::unpack: return unpack(op);
    default: return run_alone(op, exits_.retry, failed_);
  }
}

void ClauseAssembler::begin_loop(const JoinOp& op, Label next, std::function<void()> write_end) {
  loop_ends_.push_back({next, exits_.retry, std::move(write_end)});
  exits_ = {next, op.one_solution_is_enough ? exits_.solved : next};
}

void ClauseAssembler::copy_outputs(const JoinOp& op, std::size_t width) {
  for (std::size_t column = 0; column < width; ++column) {
    const FrameSlot target = op.output + static_cast<FrameSlot>(column);
    if (slots_read_.contains(target)) out_.store(slot(target), TableAssembler::cell(column));
  }
}

void ClauseAssembler::take_row(const JoinOp& op, std::size_t width) {
  copy_outputs(op, width);
  spend_and_check(1);
}

// `look_up` jumps to its argument if there is no match.
void ClauseAssembler::test_for_match(const JoinOp& op, const std::function<void(Label)>& look_up) {
  const Label absent = op.matches == JoinOp::Matches::some ? exits_.retry : out_.label();
  look_up(absent);
  spend();
  if (op.matches == JoinOp::Matches::some) return;
  out_.jmp(exits_.retry);
  out_.bind(absent);
}

void ClauseAssembler::scan(const JoinOp& op) {
  out_.load_size(*op.table);
  out_.sub(eax, 1);
  if (op.matches != JoinOp::Matches::each) return test_for_match(op, [&](Label absent) { out_.jb(absent); });
  out_.jb(exits_.retry);
  const x86::Mem row = new_local();
  const Label top = out_.label();
  out_.bind(top);
  out_.mov(row, eax);
  out_.load_cells(*op.table);
  take_row(op, op.table->width());
  begin_loop(op, out_.label(), [this, row, top] {
    out_.mov(eax, row);
    out_.sub(eax, 1);
    out_.jae(top);
  });
}

void ClauseAssembler::search(const JoinOp& op) {
  const Index& index = *op.index;
  const Values key = inputs_of(op);
  if (op.matches != JoinOp::Matches::each)
    return test_for_match(op, [&](Label absent) { out_.find(index, key, absent); });
  out_.first_in_bucket(index, key);
  out_.cmp(eax, TableAssembler::immediate(no_row));
  out_.je(exits_.retry);
  const x86::Mem row = new_local();
  const Label top = out_.label();
  const Label next = out_.label();
  out_.bind(top);
  out_.mov(row, eax);
  out_.check_key(index, key, next);
  take_row(op, index.table().width());
  begin_loop(op, next, [this, &index, row, top] {
    out_.mov(eax, row);
    out_.next_in_bucket(index);
    out_.cmp(eax, TableAssembler::immediate(no_row));
    out_.jne(top);
  });
}

void ClauseAssembler::call(const JoinOp& op) {
  Procedure& procedure = *op.procedure;
  if (procedure.inner_entry == nullptr) procedure.inner_entry = call_through_evaluator;
  pass_inputs(op);
  out_.load_address(x86::rdi, &procedure);
  out_.call(out_.at(procedure.inner_entry));
  check_result(failed_);
  if (op.matches != JoinOp::Matches::each) return test_for_match(op, [&](Label absent) { out_.ja(absent); });
  out_.ja(exits_.retry);
  // A function that returns 32 bits may leave anything above them.
  out_.mov(eax, eax);
  const TupleSet& answers = procedure.answers;
  const x86::Mem row = new_local();
  const Label top = out_.label();
  out_.bind(top);
  out_.load_cells(answers.table());
  // In a recursion the list of answers grows while it is read.
  const bool grows = procedure.recursive;
  if (!grows) out_.mov(eax, TableAssembler::cell(answers.width()));
  out_.mov(row, eax);
  take_row(op, answers.width());
  begin_loop(op, out_.label(), [this, &answers, row, top, grows] {
    out_.mov(eax, row);
    if (grows) {
      out_.load_cells(answers.table());
      out_.mov(eax, TableAssembler::cell(answers.width()));
    }
    out_.cmp(eax, TableAssembler::immediate(no_row));
    out_.jne(top);
  });
}

void ClauseAssembler::pack(const JoinOp& op) {
  const Label done = out_.label();
  out_.find(op.cache->terms, inputs_of(op), rarely_run_alone(op, done));
  out_.store(slot(op.output), TableAssembler::cell(op.width));
  out_.bind(done);
}

void ClauseAssembler::test(const JoinOp& op) {
  const Label passed = out_.label();
  const bool wanted = op.matches == JoinOp::Matches::some;
  write_join({&op + 1, op.size}, wanted ? Exits{exits_.retry, passed} : Exits{passed, exits_.retry}, passed);
}

void ClauseAssembler::unpack(const JoinOp& op) {
  const Values inputs = inputs_of(op);
  out_.load(x86::edi, inputs[0]);
  out_.load(x86::esi, inputs[1]);
  out_.mov(x86::edx, op.size);
  out_.load_address(x86::rcx, &context_.terms);
  out_.call_function(arguments_if);
  out_.test(rax, rax);
  out_.jz(exits_.retry);
  out_.mov(x86::rsi, rax);
  copy_outputs(op, op.size);
}

}  // namespace ludex::relational
