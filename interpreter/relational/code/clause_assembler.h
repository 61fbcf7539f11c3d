#pragma once

#include <deque>
#include <set>

#include "interpreter/relational/code/join_code.h"
#include "interpreter/relational/code/table_assembler.h"

namespace ludex::relational {

// Runs `work` for machine code, through which nothing may be thrown. A failure gives failed_row.
template <class Work>
Row catching(RunContext& context, const Work& work) noexcept {
  try {
    return work();
  } catch (...) {
    context.failure = std::current_exception();
    return failed_row;
  }
}

// A Procedure::Entry for any procedure.
Row call_through_evaluator(Procedure* procedure, const Term* key, RunContext* context) noexcept;

// An operation that machine code hands to its portable function. Its inputs are the first slots.
struct LoneOp {
  std::array<JoinOp, 2> ops;  // it, and then `succeed`
  std::vector<FrameSlot> many_inputs;
};
using LoneOps = std::deque<LoneOp>;

// Writes the nested loops of clauses, to do just what operations.cpp does. rbp holds the context. The stack
// holds the arguments of a call, then the frame, and then the place of each loop.
class ClauseAssembler {
 public:
  using Label = asmjit::Label;

  ClauseAssembler(TableAssembler& out, JoinCode& code, RunContext& context, LoneOps& lone_ops);

  [[nodiscard]] x86::Mem slot(FrameSlot number) const {
    return x86::dword_ptr(x86::rsp, 4 * (frame_start_ + number));
  }
  // A multiple of 16.
  [[nodiscard]] std::int32_t stack_bytes() const { return stack_bytes_; }
  // The code written from now on jumps there when it fails.
  void on_failure(Label failed) { failed_ = failed; }
  // The code goes on when it has run out of solutions. It jumps to `solved`, if there is one, at the first.
  void write(std::span<const JoinOp> clause, const std::optional<Label>& solved);
  void spend_and_check(std::size_t units);

 private:
  using Values = std::vector<TableAssembler::Value>;
  // Where to go when an operation fails, and when the end of the join is reached.
  struct Exits {
    Label retry;
    Label solved;
  };
  // What comes after a loop's body, and goes back to its start or on to the loop round it.
  struct LoopEnd {
    Label next;
    Label exit;
    std::function<void()> write;
  };

  void write_join(std::span<const JoinOp> ops, Exits exits, Label following);
  void write_op(const JoinOp& op);
  void begin_loop(const JoinOp& op, Label next, std::function<void()> write_end);
  void copy_outputs(const JoinOp& op, std::size_t width);
  void take_row(const JoinOp& op, std::size_t width);
  void test_for_match(const JoinOp& op, const std::function<void(Label)>& look_up);
  void scan(const JoinOp& op);
  void search(const JoinOp& op);
  void call(const JoinOp& op);
  void pack(const JoinOp& op);
  void test(const JoinOp& op);
  void answer(const JoinOp& op);
  void link_answer(const JoinOp& op);
  void collect(const JoinOp& op);
  void keep(const JoinOp& op);
  void drop(const JoinOp& op);
  void touch(const FunctorTable& table);
  void unpack(const JoinOp& op);
  void insert(const JoinOp& op, const TupleSet& set);

  void builtin(const JoinOp& op);
  void load_integer(const JoinOp& op, std::size_t input, const x86::Gp& target);
  void calculate(gdl::Literal::Kind kind);
  void store_integer(const JoinOp& op);
  void between(const JoinOp& op);
  void aggregate(const JoinOp& op);
  void accumulate(const JoinOp& op);

  [[nodiscard]] Values inputs_of(const JoinOp& op) const;
  x86::Mem new_local();
  void spend();
  template <class Function>
  void call_out(Function* function, Label failed) {
    out_.call_function(function);
    check_result(failed);
  }
  void check_result(Label failed);
  void pass_inputs(const JoinOp& op);
  void run_alone(const JoinOp& op, Label retry, Label failed);
  Label rarely_run_alone(const JoinOp& op, Label then);

  TableAssembler& out_;
  const Term* frame_;
  RunContext& context_;
  LoneOps& lone_ops_;
  Label failed_;
  FrameSlot frame_start_ = 0;
  std::int32_t locals_start_ = 0;
  std::int32_t stack_bytes_ = 0;

  std::set<FrameSlot> slots_read_;
  std::int32_t stack_used_ = 0;
  Exits exits_;
  std::vector<LoopEnd> loop_ends_;
  x86::Mem total_;  // of the aggregate being written
};

}  // namespace ludex::relational
