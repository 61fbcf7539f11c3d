#include "interpreter/relational/code/machine_code.h"

#include "interpreter/relational/code/clause_assembler.h"
#include "interpreter/relational/evaluator.h"

namespace ludex::relational {
namespace {

#if defined(__x86_64__) && !defined(_WIN32)
constexpr bool runs_x86 = true;
#else
constexpr bool runs_x86 = false;
#endif

Row blame_clause(const JoinClause* clause, RunContext* context) noexcept {
  context->blame(*clause);
  return failed_row;
}

// Writes two functions. One does as QueryEvaluator::interpret_clauses does, and the other the usual cases of
// QueryEvaluator::call. They follow System V, but expect the context in rbp.
class ProcedureAssembler {
 public:
  using Label = asmjit::Label;
  // Offsets in the code.
  struct Functions {
    std::size_t inner_entry = 0;
    std::size_t entry = 0;
    std::size_t clauses = 0;
  };

  ProcedureAssembler(asmjit::CodeHolder& holder, JoinCode& code, RunContext& context, LoneOps& lone_ops)
      : out_(holder, &context), code_(code), context_(context), clauses_(out_, code, context, lone_ops) {}

  Functions write() {
    const Label entry = out_.label();
    out_.bind(entry);
    if (code_.procedure != nullptr) write_entry(*code_.procedure);
    write_clauses();
    const Functions functions{0, write_call_from_outside(entry), write_call_from_outside(start_)};
    out_.write_rare_paths();
    return functions;
  }

 private:
  std::size_t write_call_from_outside(Label function) {
    const std::size_t offset = out_.offset();
    out_.push(x86::rbp);
    out_.mov(x86::rbp, reinterpret_cast<std::uintptr_t>(&context_));
    out_.call(function);
    out_.pop(x86::rbp);
    out_.ret();
    return offset;
  }

  void write_clauses() {
    const Label end = out_.label();
    const Label leave = out_.label();
    out_.bind(start_);
    out_.sub(x86::rsp, clauses_.stack_bytes() + 8);
    if (code_.key_width > 0) out_.mov(clauses_.slot(0), x86::edi);
    for (std::size_t part = 0; part < code_.key_width; ++part)
      out_.store(clauses_.slot(static_cast<FrameSlot>(part + 1)), TableAssembler::cell(part));
    clauses_.on_failure(leave);
    clauses_.spend_and_check(1 + code_.clauses.size());

    // Where there are many clauses most are passed over, so their tests are kept together.
    constexpr std::size_t few_clauses = 4;
    std::vector<std::function<void()>> later;
    for (std::size_t clause = 0; clause < code_.clauses.size(); ++clause) {
      const Label next = out_.label();
      const auto write = [this, clause, end, leave] { write_clause(clause, end, leave); };
      if (code_.clauses.size() > few_clauses && code_.clauses[clause].needs_a_move != every_kind) {
        const Label body = out_.label();
        test_moves(code_.clauses[clause]);
        out_.jnz(body);
        later.emplace_back([this, clause, write, body, next] {
          out_.bind(body);
          skip_without_facts(code_.clauses[clause], next);
          write();
          out_.jmp(next);
        });
      } else {
        if (test_moves(code_.clauses[clause])) out_.jz(next);
        skip_without_facts(code_.clauses[clause], next);
        write();
      }
      out_.bind(next);
    }
    out_.bind(end);
    out_.xor_(x86::eax, x86::eax);
    out_.bind(leave);
    out_.add(x86::rsp, clauses_.stack_bytes() + 8);
    out_.ret();
    for (const auto& write : later) write();
  }

  void write_clause(std::size_t clause, Label end, Label leave) {
    clauses_.on_failure(out_.rare_path([this, clause, leave] {
      out_.load_address(x86::rdi, &code_.clauses[clause]);
      out_.mov(x86::rsi, x86::rbp);
      out_.call_function(blame_clause);
      out_.jmp(leave);
    }));
    clauses_.write(code_.ops_of(clause), code_.one_solution_is_enough ? std::optional(end) : std::nullopt);
  }

  // Says whether there is anything to test.
  bool test_moves(const JoinClause& clause) {
    if (clause.needs_a_move == every_kind) return false;
    out_.test_bits(context_.kinds_of_move, clause.needs_a_move);
    return true;
  }

  void skip_without_facts(const JoinClause& clause, Label next) {
    if (clause.needs_facts == 0) return;
    out_.test_bits(context_.facts.kinds_absent(), clause.needs_facts);
    out_.jnz(next);
  }

  void write_entry(Procedure& procedure) {
    const std::size_t notes = procedure.calls.width();
    std::vector<TableAssembler::Value> key;
    for (std::size_t part = 0; part < notes; ++part)
      key.emplace_back(x86::dword_ptr(x86::r8, static_cast<std::int32_t>(part * sizeof(Term))));
    const Label unusual = out_.rare_path([this] {
      out_.load_address(x86::rdi, code_.procedure);
      out_.mov(x86::rsi, x86::r8);
      out_.mov(x86::rdx, x86::rbp);
      out_.mov(x86::rax, reinterpret_cast<std::uintptr_t>(call_through_evaluator));
      out_.jmp(x86::rax);
    });
    const bool derives = !procedure.recursive && procedure.timing != gdl::Timing::fixed;
    const Label is_new = derives ? out_.label() : unusual;

    out_.mov(x86::r8, x86::rsi);
    out_.find(procedure.calls, key, is_new);
    if (procedure.recursive) {
      out_.cmp(TableAssembler::cell(notes + Procedure::status_note), complete);
      out_.jne(unusual);
    }
    out_.mov(x86::eax, TableAssembler::cell(notes + Procedure::first_answer_note));
    out_.ret();
    if (!derives) return;
    out_.bind(is_new);
    out_.cmp(x86::rsp, out_.at(context_.lowest_call));
    out_.jbe(unusual);
    out_.add(procedure.calls, key, unusual);
    derive(procedure);
  }

  // Nothing can ask for the call before it is complete, and a failure has it forgotten.
  void derive(Procedure& procedure) {
    const std::size_t notes = procedure.calls.width();
    out_.mov(TableAssembler::cell(notes + Procedure::status_note), complete);

    const Label listed = out_.label();
    Procedure*& list = context_.remembering[static_cast<std::size_t>(procedure.timing)];
    out_.test(x86::eax, x86::eax);
    out_.jnz(listed);
    out_.mov(x86::rcx, out_.at(list));
    out_.mov(out_.at(procedure.next_remembering), x86::rcx);
    out_.load_address(x86::rcx, &procedure);
    out_.mov(out_.at(list), x86::rcx);
    out_.bind(listed);

    // The row stays where it is, since the procedure is not called again meanwhile. Its note holds the row
    // that a first answer would get.
    const x86::Mem first_answer = TableAssembler::cell(notes + Procedure::first_answer_note);
    const TupleTable& answers = procedure.answers.table();
    const Label none = out_.label();
    const Label done = out_.label();
    out_.mov(x86::edi, x86::eax);
    out_.load_size(answers);
    out_.mov(first_answer, x86::eax);
    out_.push(x86::rsi);
    out_.call(start_);
    out_.pop(x86::rsi);
    out_.test(x86::eax, x86::eax);
    out_.jnz(done);
    out_.load_size(answers);
    out_.mov(x86::edi, first_answer);
    out_.cmp(x86::eax, x86::edi);
    out_.je(none);
    out_.dec(x86::eax);
    out_.load_cells(answers);
    out_.mov(TableAssembler::cell(procedure.answers.width()), TableAssembler::immediate(no_row));
    out_.mov(x86::eax, x86::edi);
    out_.ret();
    out_.bind(none);
    out_.mov(x86::eax, TableAssembler::immediate(no_row));
    out_.mov(first_answer, x86::eax);
    out_.bind(done);
    out_.ret();
  }

  static constexpr auto complete = static_cast<int>(Procedure::Status::complete);

  TableAssembler out_;
  JoinCode& code_;
  RunContext& context_;
  Label start_ = out_.label();
  ClauseAssembler clauses_;
};

}  // namespace

Row call_through_evaluator(Procedure* procedure, const Term* key, RunContext* context) noexcept {
  return catching(*context, [&] { return context->evaluator.call(*procedure, key); });
}

struct JoinMachineCode::Memory {
  asmjit::JitRuntime runtime{native::MachineCode::allowed_memory()};
  LoneOps lone_ops;
};

JoinMachineCode::JoinMachineCode() = default;
JoinMachineCode::~JoinMachineCode() = default;

void JoinMachineCode::assemble(JoinCode& code, RunContext& context) {
  // It bounds the time that this takes, and the stack that the code uses.
  constexpr std::size_t most_ops = 16384;
  if (code.ops.size() > most_ops || !runs_x86 || !native::MachineCode::is_allowed()) return;
  if (memory_ == nullptr) memory_ = std::make_unique<Memory>();
  ProcedureAssembler::Functions functions;
  char* const start = native::add_code(memory_->runtime, [&](asmjit::CodeHolder& holder) {
    functions = ProcedureAssembler(holder, code, context, memory_->lone_ops).write();
  });
  code.machine_code = reinterpret_cast<decltype(code.machine_code)>(start + functions.clauses);
  if (code.procedure != nullptr) {
    code.procedure->entry = reinterpret_cast<Procedure::Entry>(start + functions.entry);
    code.procedure->inner_entry = reinterpret_cast<Procedure::Entry>(start + functions.inner_entry);
  }
}

}  // namespace ludex::relational
