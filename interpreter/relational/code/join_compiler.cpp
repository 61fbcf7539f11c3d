#include "interpreter/relational/code/join_compiler.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/assert.h"
#include "interpreter/relational/code/inlining.h"
#include "interpreter/relational/code/operations.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {
namespace {

using gdl::Literal;
using FrameSlots = std::vector<FrameSlot>;

struct JoinSetting {
  bool one_solution_is_enough = false;
  bool runs_once = false;
  bool is_inlined = false;  // so a solution of its own rule is not one of the clause
};

// A variable is given the slot where its value first lands, so values are never moved.
class JoinCompiler {
 public:
  JoinCompiler(Catalog& catalog, WorkMeter& meter, QueryCode* query = nullptr)
      : catalog_(catalog), program_(catalog.database().program()), meter_(meter), query_(query) {}

  JoinPlan begin_clause(const gdl::Rule& rule, const Bound& known) {
    meter_.spend(rule.body.size() * rule.body.size());
    JoinPlan plan = plan_rule(rule, known, catalog_);
    code_.clauses.push_back({catalog_.moves_needed_by(rule), catalog_.facts_needed_by(rule), rule.span,
                             static_cast<std::uint32_t>(code_.ops.size()),
                             rule.span.length > 0 && !program_.source->in_library(rule.span)});
    variables_.clear();
    used_ = 0;
    code_.key_width = plan.given.size();
    FrameSlot given = reserve(1 + code_.key_width) + 1;
    for (const Operand& operand : plan.given) unify(operand, given++);
    // Without a key, a clause runs once in a state.
    join(plan.steps, {.runs_once = plan.given.empty()});
    return plan;
  }

  void join(std::span<const JoinStep> steps, JoinSetting setting) {
    for (; !steps.empty(); steps = steps.subspan(1)) {
      const JoinStep& step = steps.front();
      const bool stops =
          setting.one_solution_is_enough || (step.one_solution_is_enough && !setting.is_inlined);
      if (step.kind >= Literal::Kind::count) {
        aggregate(step);
      } else if (step.kind > Literal::Kind::fails) {
        builtin(step, stops);
      } else if (is_test(step)) {
        test(step, step.kind == Literal::Kind::fails ? JoinOp::Matches::none : JoinOp::Matches::some);
      } else {
        const bool repeats_are_cheap =
            setting.runs_once && std::ranges::all_of(steps.subspan(1), [&](const JoinStep& later) {
              return is_cheap(later, catalog_) || later.kind == Literal::Kind::several;
            });
        for_each_match(step, stops, repeats_are_cheap ? Repeats::allowed : Repeats::forbidden);
        setting.runs_once = false;
      }
    }
  }

  FrameSlots values(const std::vector<Operand>& operands, NewTerms new_terms = NewTerms::make) {
    FrameSlots slots;
    for (const Operand& operand : operands) slots.push_back(value(operand, new_terms));
    return slots;
  }

  FrameSlot constant(Term term) {
    const auto [entry, added] = constants_.try_emplace(term);
    if (added) entry->second = reserve_below(term);
    return entry->second;
  }

  // Valid until the next.
  JoinOp& emit(JoinOp::Code code, const FrameSlots& inputs = {}) {
    JoinOp& op = code_.ops.emplace_back();
    op.code = code;
    op.width = static_cast<std::uint32_t>(inputs.size());
    if (inputs.size() <= JoinOp::most_inputs_in_place) {
      std::ranges::copy(inputs, op.few_inputs.begin());
    } else {
      op.many_inputs = code_.long_inputs.emplace_back(inputs).data();
    }
    return op;
  }

  // Those that the join gives a value.
  [[nodiscard]] std::vector<QueryCode::Copy> written_variables() const {
    std::vector<QueryCode::Copy> written;
    for (const auto& [variable, slot] : variables_) {
      if (slot >= 0) written.emplace_back(variable, slot);
    }
    return written;
  }

  JoinCode finish() {
    for (JoinOp& op : code_.ops) op.run = function_for(op);
    code_.constants = code_.slots.size();
    std::ranges::reverse(code_.slots);
    code_.slots.resize(code_.constants + most_used_ + TupleTable::readable);
    return std::move(code_);
  }

 private:
  FrameSlot reserve(std::size_t count) {
    const FrameSlot first = std::exchange(used_, used_ + static_cast<FrameSlot>(count));
    most_used_ = std::max(most_used_, used_);
    return first;
  }

  FrameSlot reserve_below(Term term) {
    code_.slots.push_back(term);
    return -static_cast<FrameSlot>(code_.slots.size());
  }

  FrameSlot value(const Operand& operand, NewTerms new_terms = NewTerms::make) {
    if (operand.kind == Operand::Kind::constant) return constant(operand.term);
    if (operand.kind == Operand::Kind::compound) {
      const std::size_t arity = operand.arguments.size();
      JoinOp& op = emit(new_terms == NewTerms::make ? JoinOp::Code::pack : JoinOp::Code::find,
                        values(operand.arguments, new_terms));
      op.cache = &catalog_.term_cache(operand.term, arity);
      return op.output = reserve(1);
    }
    const auto [entry, from_the_caller] = variables_.try_emplace(operand.variable);
    if (from_the_caller) {
      LUDEX_ASSERT(query_ != nullptr);
      entry->second = reserve_below(no_term);
      query_->inputs.emplace_back(*entry);
    }
    return entry->second;
  }

  void unify(const Operand& operand, FrameSlot slot) {
    if (operand.kind == Operand::Kind::write) {
      variables_[operand.variable] = slot;
    } else if (operand.kind == Operand::Kind::compound) {
      JoinOp& op = emit(JoinOp::Code::unpack, {slot, constant(operand.term)});
      op.size = static_cast<std::uint32_t>(operand.arguments.size());
      FrameSlot part = op.output = reserve(op.size);
      for (const Operand& argument : operand.arguments) unify(argument, part++);
    } else {
      emit(JoinOp::Code::builtin, {slot, value(operand)}).kind = Literal::Kind::same;
    }
  }

  JoinOp& look_up(const JoinStep& step, JoinOp::Matches matches) {
    const FrameSlots key = values(step.key, step.table != nullptr ? NewTerms::give_no_term : NewTerms::make);
    if (step.table == nullptr) {
      emit(JoinOp::Code::call, key).procedure = step.procedure;
    } else if (key.empty()) {
      emit(JoinOp::Code::scan).table = step.table;
    } else {
      emit(JoinOp::Code::search, key).index = step.index;
      if (query_ != nullptr) query_->indexes.push_back(step.index);
    }
    code_.ops.back().matches = matches;
    return code_.ops.back();
  }

  std::optional<JoinPlan> inlined(const JoinStep& step, Repeats repeats) {
    constexpr std::size_t deepest_inlining = 8;
    // A query is often run only once.
    if (query_ != nullptr || inlining_depth_ == deepest_inlining) return std::nullopt;
    return plan_to_inline(step, repeats, catalog_);
  }

  // Compiles the callee's rule in place of the call.
  void compile_in_place(const JoinStep& call, const JoinPlan& callee, JoinSetting setting) {
    const FrameSlots key = values(call.key);
    auto callers_variables = std::exchange(variables_, {});
    for (std::size_t part = 0; part < key.size(); ++part) unify(callee.given[part], key[part]);
    ++inlining_depth_;
    join(callee.steps, setting);
    --inlining_depth_;
    const FrameSlots answer = values(callee.derived);
    variables_ = std::move(callers_variables);
    for (const auto& [column, operand] : call.outputs) unify(operand, answer[column - 1]);
  }

  void for_each_match(const JoinStep& step, bool one_solution_is_enough, Repeats repeats) {
    if (const std::optional<JoinPlan> callee = inlined(step, repeats)) {
      return compile_in_place(step, *callee, {one_solution_is_enough, repeats == Repeats::allowed, true});
    }
    JoinOp& op = look_up(step, JoinOp::Matches::each);
    op.one_solution_is_enough = one_solution_is_enough;
    const FrameSlot row = op.output =
        reserve((step.table != nullptr ? *step.table : step.procedure->answers.table()).width());
    for (const auto& [column, operand] : step.outputs) unify(operand, row + static_cast<FrameSlot>(column));
  }

  // Returns its first operation.
  template <class Body>
  JoinOp& block(JoinOp::Code code, const Body& body) {
    const std::size_t start = code_.ops.size();
    emit(code);
    body();
    code_.ops[start].size = static_cast<std::uint32_t>(code_.ops.size() - start - 1);
    return code_.ops[start];
  }

  void test(const JoinStep& step, JoinOp::Matches matches) {
    if (takes_any_match(step) && !inlined(step, Repeats::allowed))
      return static_cast<void>(look_up(step, matches));
    block(JoinOp::Code::test, [&] {
      for_each_match(step, true, Repeats::allowed);
      emit(JoinOp::Code::succeed);
    }).matches = matches;
  }

  void aggregate(const JoinStep& step) {
    const bool several = step.kind == Literal::Kind::several;
    JoinOp& op = block(JoinOp::Code::aggregate, [&] {
      const bool ignores_repeats = step.kind == Literal::Kind::min || step.kind == Literal::Kind::max;
      for_each_match(step, several, ignores_repeats ? Repeats::allowed : Repeats::forbidden);
      emit(JoinOp::Code::accumulate, several ? FrameSlots{} : FrameSlots{value(step.value)}).kind = step.kind;
    });
    op.kind = step.kind;
    unify(step.result, op.output = reserve(1));
  }

  void builtin(const JoinStep& step, bool one_solution_is_enough) {
    FrameSlots inputs = values(step.key);
    const bool known = step.result.kind == Operand::Kind::read || step.result.kind == Operand::Kind::constant;
    if (step.kind == Literal::Kind::between && known) inputs.push_back(value(step.result));
    JoinOp& op = emit(JoinOp::Code::builtin, inputs);
    op.kind = step.kind;
    op.one_solution_is_enough = one_solution_is_enough;
    if (step.kind > Literal::Kind::at_most && inputs.size() == 2) unify(step.result, op.output = reserve(1));
  }

  Catalog& catalog_;
  const gdl::Program& program_;
  WorkMeter& meter_;
  QueryCode* query_;
  JoinCode code_;
  std::unordered_map<Term, FrameSlot> constants_;
  std::map<gdl::Variable, FrameSlot> variables_;
  std::size_t inlining_depth_ = 0;
  FrameSlot used_ = 0;
  FrameSlot most_used_ = 1;
};

}  // namespace

JoinCode compile_procedure(Procedure& procedure, Catalog& catalog, WorkMeter& meter) {
  const gdl::Program& program = catalog.database().program();
  JoinCompiler compiler(catalog, meter);
  for (const std::size_t rule : program.relations[procedure.relation].rules) {
    const JoinPlan plan = compiler.begin_clause(program.rules[rule], procedure.known);
    FrameSlots answer = compiler.values(plan.derived);
    answer.insert(answer.begin(), plan.given.empty() ? compiler.constant(row_as_term(0)) : 0);
    compiler.emit(JoinOp::Code::answer, answer).procedure = &procedure;
  }
  JoinCode code = compiler.finish();
  code.procedure = &procedure;
  code.one_solution_is_enough = procedure.answers.width() == 1;
  return code;
}

JoinCode compile_changes(gdl::RelationId relation, JoinOp::Code change, Catalog& catalog, WorkMeter& meter) {
  const gdl::Program& program = catalog.database().program();
  JoinCompiler compiler(catalog, meter);
  for (const std::size_t index : program.relations[relation].rules) {
    const gdl::Rule& rule = program.rules[index];
    const JoinPlan plan = compiler.begin_clause(rule, {false});
    FunctorTable* table = catalog.facts().table_for(rule.head.arguments.front());
    if (table == nullptr) {
      compiler.emit(change, compiler.values(plan.derived)).facts = nullptr;
      continue;
    }
    const Operand& fact = plan.derived.front();
    FrameSlots row = compiler.values(fact.arguments);
    if (fact.kind == Operand::Kind::constant) {
      for (const Term argument : program.terms->arguments(fact.term))
        row.push_back(compiler.constant(argument));
    }
    compiler.emit(change, row).facts = table;
  }
  return compiler.finish();
}

JoinCode compile_move_listing(Catalog& catalog, WorkMeter& meter) {
  const gdl::Program& program = catalog.database().program();
  JoinCompiler compiler(catalog, meter);
  std::vector<std::unique_ptr<TermList>> lists;
  std::map<const TermCache*, TermList*> list_for;
  for (const std::size_t rule : program.relations[gdl::keyword::legal].rules) {
    const JoinPlan plan = compiler.begin_clause(program.rules[rule], {true, false});
    const Operand& move = plan.derived.front();
    const bool whole = move.kind != Operand::Kind::compound;
    const FrameSlots row = compiler.values(whole ? plan.derived : move.arguments);
    TermCache* cache = whole ? nullptr : &catalog.term_cache(move.term, row.size());
    TermList*& list = list_for[cache];
    if (list == nullptr)
      list = lists.emplace_back(std::make_unique<TermList>(TermList{cache, TupleSet(row.size())})).get();
    compiler.emit(JoinOp::Code::collect, row).list = list;
  }
  JoinCode code = compiler.finish();
  code.lists = std::move(lists);
  return code;
}

std::shared_ptr<QueryCode> compile_query(std::span<const JoinStep> steps, Catalog& catalog,
                                         WorkMeter& meter) {
  auto query = std::make_shared<QueryCode>();
  query->steps = steps.size();
  JoinCompiler compiler(catalog, meter, query.get());
  compiler.join(steps, {});
  compiler.emit(JoinOp::Code::visit).query = query.get();
  query->outputs = compiler.written_variables();
  query->code = compiler.finish();
  return query;
}

}  // namespace ludex::relational
