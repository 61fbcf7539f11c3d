#include "interpreter/relational/code/clause_assembler.h"
#include "interpreter/relational/fact_tables.h"

// The part of ClauseAssembler for the ends of joins.
namespace ludex::relational {

// It goes on only if the tuple is new.
void ClauseAssembler::insert(const JoinOp& op, const TupleSet& set) {
  const Values tuple = inputs_of(op);
  const Label is_new = out_.label();
  out_.find(set, tuple, is_new);
  out_.jmp(exits_.solved);
  out_.bind(is_new);
  out_.add(set, tuple, rarely_run_alone(op, exits_.solved));
}

void ClauseAssembler::answer(const JoinOp& op) {
  const Procedure& procedure = *op.procedure;
  const TupleSet& answers = procedure.answers;
  if (answers.width() == 1 && !procedure.recursive) {
    out_.append(answers, inputs_of(op), rarely_run_alone(op, exits_.solved));
  } else {
    insert(op, answers);
  }
  if (procedure.recursive) return link_answer(op);
  out_.inc(x86::eax);
  out_.mov(TableAssembler::cell(answers.width()), x86::eax);
}

void ClauseAssembler::link_answer(const JoinOp& op) {
  const Procedure& procedure = *op.procedure;
  const x86::Mem next_answer = TableAssembler::cell(procedure.answers.width());
  const std::size_t notes = procedure.calls.width();
  out_.mov(next_answer, TableAssembler::immediate(no_row));
  out_.inc(out_.at(context_.recursive_answers));
  out_.mov(x86::edi, x86::eax);
  out_.load(x86::eax, inputs_of(op).front());
  out_.load_cells(procedure.calls.table());
  out_.mov(x86::eax, TableAssembler::cell(notes + Procedure::last_answer_note));
  out_.mov(TableAssembler::cell(notes + Procedure::last_answer_note), x86::edi);
  out_.lea(x86::rdx, TableAssembler::cell(notes + Procedure::first_answer_note));
  // Whether it is the first is hard to predict, so both places are worked out.
  out_.load_cells(procedure.answers.table());
  out_.lea(x86::rsi, next_answer);
  out_.cmp(x86::eax, TableAssembler::immediate(no_row));
  out_.cmove(x86::rsi, x86::rdx);
  out_.mov(TableAssembler::cell(0), x86::edi);
}

void ClauseAssembler::collect(const JoinOp& op) {
  const Label checked = rarely_run_alone(op, exits_.solved);
  out_.load_size(op.list->rows.table());
  out_.cmp(x86::eax, TermList::most_repeating);
  out_.jae(checked);
  out_.append(op.list->rows, inputs_of(op), checked);
}

void ClauseAssembler::touch(const FunctorTable& table) {
  out_.mov(x86::rcx, table.kind);
  out_.or_(out_.at(context_.facts.kinds_touched_), x86::rcx);
}

void ClauseAssembler::keep(const JoinOp& op) {
  if (op.facts == nullptr) return run_alone(op, exits_.retry, failed_);
  const Label absent = out_.label();
  out_.find(op.facts->by_every_column, inputs_of(op), absent);
  out_.mov(x86::rdx, out_.at(op.facts->settled_in.data()));
  out_.mov(x86::rcx, out_.at(context_.facts.proposal_));
  out_.mov(x86::qword_ptr(x86::rdx, x86::rax, 3), x86::rcx);
  out_.jmp(exits_.solved);
  out_.bind(absent);
  insert(op, op.facts->come);
  touch(*op.facts);
}

void ClauseAssembler::drop(const JoinOp& op) {
  if (op.facts == nullptr) return run_alone(op, exits_.retry, failed_);
  const FunctorTable& table = *op.facts;
  out_.find(table.by_every_column, inputs_of(op), exits_.solved);
  out_.mov(x86::rdx, out_.at(table.settled_in.data()));
  out_.mov(x86::rcx, out_.at(context_.facts.proposal_));
  out_.cmp(x86::qword_ptr(x86::rdx, x86::rax, 3), x86::rcx);
  out_.je(exits_.solved);
  out_.mov(x86::qword_ptr(x86::rdx, x86::rax, 3), x86::rcx);
  out_.mov(x86::rdx, out_.at(table.gone.data()));
  out_.mov(x86::ecx, out_.at(table.gone_count));
  out_.mov(x86::dword_ptr(x86::rdx, x86::rcx, 2), x86::eax);
  out_.inc(out_.at(table.gone_count));
  touch(table);
}

}  // namespace ludex::relational
