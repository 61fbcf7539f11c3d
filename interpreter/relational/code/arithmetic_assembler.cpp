#include <limits>

#include "interpreter/relational/code/clause_assembler.h"

// The part of ClauseAssembler for builtins and aggregates. Integers are worked on in rax and rcx.
namespace ludex::relational {
namespace {

using LiteralKind = gdl::Literal::Kind;

Row refuse_integer(std::int64_t value, RunContext* context) noexcept {
  return catching(*context, [&] { return bits_of(integer_term(value)); });
}

std::int64_t total_of_nothing(LiteralKind kind) {
  constexpr std::int64_t beyond = std::numeric_limits<std::int32_t>::max();
  if (kind == LiteralKind::min) return beyond;
  return kind == LiteralKind::max ? -beyond : 0;
}

}  // namespace

void ClauseAssembler::load_integer(const JoinOp& op, std::size_t input, const x86::Gp& target) {
  const FrameSlot source = op.inputs()[input];
  if (source < 0 && is_integer(frame_[source])) {
    out_.mov(target, integer_value(frame_[source]));
    return;
  }
  out_.load(target.r32(), inputs_of(op)[input]);
  // This shifts the mark of an integer into the carry.
  out_.shl(target, 33);
  out_.jnc(exits_.retry);
  out_.sar(target, 33);
}

void ClauseAssembler::store_integer(const JoinOp& op) {
  out_.lea(x86::rcx, x86::ptr(x86::rax, static_cast<std::int32_t>(largest_integer)));
  out_.cmp(x86::rcx, 2 * largest_integer);
  out_.ja(out_.rare_path([this, failed = failed_] {
    out_.mov(x86::rdi, x86::rax);
    out_.mov(x86::rsi, x86::rbp);
    call_out(refuse_integer, failed);
    out_.ud2();
  }));
  out_.or_(x86::eax, TableAssembler::immediate(bits_of(integer_term(0))));
  out_.mov(slot(op.output), x86::eax);
}

void ClauseAssembler::builtin(const JoinOp& op) {
  if (op.kind == LiteralKind::same || op.kind == LiteralKind::distinct) {
    const Values inputs = inputs_of(op);
    out_.load(x86::eax, inputs[0]);
    out_.emit(x86::Inst::kIdCmp, x86::eax, inputs[1]);
    op.kind == LiteralKind::same ? out_.jne(exits_.retry) : out_.je(exits_.retry);
    return;
  }
  if (op.kind == LiteralKind::divide || op.kind == LiteralKind::modulo)
    return run_alone(op, exits_.retry, failed_);
  load_integer(op, 0, x86::rax);
  load_integer(op, 1, x86::rcx);
  switch (op.kind) {
    case LiteralKind::less:
    case LiteralKind::at_most:
      out_.cmp(x86::rax, x86::rcx);
      op.kind == LiteralKind::less ? out_.jge(exits_.retry) : out_.jg(exits_.retry);
      return;
    case LiteralKind::between: return between(op);
    default:
      calculate(op.kind);
      spend();
      return store_integer(op);
  }
}

void ClauseAssembler::calculate(LiteralKind kind) {
  switch (kind) {
    case LiteralKind::subtract: out_.sub(x86::rax, x86::rcx); break;
    case LiteralKind::multiply: out_.imul(x86::rax, x86::rcx); break;
    case LiteralKind::smaller:
    case LiteralKind::min:
      out_.cmp(x86::rax, x86::rcx);
      out_.cmovg(x86::rax, x86::rcx);
      break;
    case LiteralKind::larger:
    case LiteralKind::max:
      out_.cmp(x86::rax, x86::rcx);
      out_.cmovl(x86::rax, x86::rcx);
      break;
    default: out_.add(x86::rax, x86::rcx);
  }
}

void ClauseAssembler::between(const JoinOp& op) {
  if (op.width == 3) {
    load_integer(op, 2, x86::rdx);
    out_.cmp(x86::rax, x86::rdx);
    out_.jg(exits_.retry);
    out_.cmp(x86::rdx, x86::rcx);
    out_.jg(exits_.retry);
    return spend();
  }
  const x86::Mem value = new_local();
  const x86::Mem last = new_local();
  const Label top = out_.label();
  out_.cmp(x86::rax, x86::rcx);
  out_.jg(exits_.retry);
  out_.mov(last, x86::rcx);
  out_.bind(top);
  out_.mov(value, x86::rax);
  store_integer(op);
  spend_and_check(1);
  begin_loop(op, out_.label(), [this, value, last, top] {
    out_.mov(x86::rax, value);
    out_.inc(x86::rax);
    out_.cmp(x86::rax, last);
    out_.jle(top);
  });
}

void ClauseAssembler::aggregate(const JoinOp& op) {
  const x86::Mem total = total_ = new_local();
  const Label done = out_.label();
  out_.mov(x86::rax, total_of_nothing(op.kind));
  out_.mov(total, x86::rax);
  write_join({&op + 1, op.size}, {done, done}, done);
  spend();
  out_.mov(x86::rax, total);
  if (op.kind == LiteralKind::several) out_.shr(x86::eax, 1);
  if (total_of_nothing(op.kind) != 0) {
    out_.cmp(x86::rax, total_of_nothing(op.kind));
    out_.je(exits_.retry);
  }
  store_integer(op);
}

void ClauseAssembler::accumulate(const JoinOp& op) {
  const bool several = op.kind == LiteralKind::several;
  several ? void(out_.mov(x86::ecx, 1)) : load_integer(op, 0, x86::rcx);
  out_.mov(x86::rax, total_);
  calculate(op.kind);
  out_.mov(total_, x86::rax);
  if (!several) return;
  out_.cmp(x86::eax, 2);
  out_.jne(exits_.retry);
}

}  // namespace ludex::relational
