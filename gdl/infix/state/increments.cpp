#include "gdl/infix/state/increments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gdl/infix/state/chain_prover.h"

namespace ludex::gdl::infix {
namespace {

// A chain that ends in += or -=, and what is known of it.
struct Increment {
  CallChain chain;
  // The columns that it takes to tell apart its times for one var in one step. With none, it counts once.
  std::vector<std::size_t> varying = {};
  // Chains that count once and never together share a group, which is one term of the sum.
  std::size_t group = 0;
  std::vector<const EffectSite*> assignments_beside = {};
};

// The effects on one var.
class VariableChanges {
 public:
  VariableChanges(StateVariable& variable, std::vector<CallChain> chains, Context& context)
      : variable_(variable), context_(context), name_(context.program.terms->text(variable.functor)) {
    for (CallChain& chain : chains) {
      if (chain.end->is_increment()) {
        increments_.push_back({std::move(chain)});
      } else {
        assignments_.push_back(std::move(chain));
      }
    }
  }

  void analyse(ChainProver& prover) {
    Chase::Columns same_var(1 + variable_.arity, true);
    same_var.front() = false;
    for (auto next = increments_.begin(); next != increments_.end(); ++next) {
      const CallChain& chain = next->chain;
      find_varying(*next, same_var, prover);
      if (chain.passes_mover && !prover.has_one_mover(chain))
        note_sum(chain, "counts only for the mover who made the call");
      if (chain.recurs) note(chain, "counts equal calls within a recursion as one");

      std::set<std::size_t> taken;
      for (auto earlier = increments_.begin(); earlier != next; ++earlier) {
        const bool meet = prover.may_meet(chain, earlier->chain, same_var);
        if (meet) note_meeting(chain, earlier->chain);
        if (meet || !next->varying.empty() || !earlier->varying.empty()) taken.insert(earlier->group);
      }
      while (taken.contains(next->group)) ++next->group;

      for (const CallChain& assignment : assignments_) {
        if (std::ranges::count(next->assignments_beside, assignment.end) == 0 &&
            prover.may_meet(chain, assignment, same_var))
          next->assignments_beside.push_back(assignment.end);
      }
    }
  }

  void lower(CallChains& chains) {
    for (const Increment& increment : increments_) {
      for (const EffectSite* assignment : increment.assignments_beside)
        chains.keep(fault_beside(increment.chain, *assignment));
    }
    if (summed_.empty()) return;
    std::map<std::uint32_t, RelationId> by_place;
    for (const Increment& increment : increments_) {
      const Span place = increment.chain.end->effect->span;
      const auto [relation, added] = by_place.try_emplace(place.offset);
      if (added) {
        relation->second = context_.program.add_relation(name_ + "_gains", variable_.arity + 2);
        variable_.increments.push_back({relation->second, place});
      }
      chains.keep(term_of_sum(increment, relation->second));
    }
    std::erase_if(context_.program.rules, [&](const Rule& rule) {
      return rule.head.relation == variable_.assigned && by_place.contains(rule.head.span.offset);
    });
  }

 private:
  [[nodiscard]] std::size_t amount_column() const { return 1 + variable_.arity; }
  [[nodiscard]] std::vector<Pattern> arguments_in(const CallChain& chain) const {
    const auto first = chain.rule.head.arguments.begin() + 1;
    return {first, first + static_cast<std::ptrdiff_t>(variable_.arity)};
  }
  [[nodiscard]] std::size_t line_of(const EffectSite& site) const {
    return context_.program.source->line_number(site.effect->span);
  }

  void find_varying(Increment& increment, const Chase::Columns& same_var, ChainProver& prover) {
    const CallChain& chain = increment.chain;
    increment.varying = prover.varying_columns(chain, same_var, amount_column());
    std::set<std::string> names;
    for (const std::size_t column : increment.varying)
      names.insert(chain.column_names[column].empty() ? "call" : chain.column_names[column]);
    if (!names.empty())
      note_sum(chain, fmt::format("counts once for each {} in a step", fmt::join(names, " and ")));
  }

  void note(const CallChain& chain, const std::string& remark) {
    if (chain.end->operation->sentence->is_generated()) return;
    const Syntax& effect = *chain.end->effect;
    context_.diagnostics.add(Severity::note, effect.span,
                             fmt::format("{} {}", context_.quote(effect), remark));
  }

  // One note is enough to find an effect.
  void note_sum(const CallChain& chain, const std::string& remark) {
    if (summed_.insert(chain.end).second) note(chain, remark);
  }

  void note_meeting(const CallChain& a, const CallChain& b) {
    for (const auto& [chain, other] : {std::pair(&a, b.end), std::pair(&b, a.end)}) {
      note_sum(*chain, chain->end == other
                           ? "counts once for each call in a step"
                           : fmt::format("adds up with the effect on line {} if both apply in a step",
                                         line_of(*other)));
    }
  }

  // (arguments, which time it is, amount)
  [[nodiscard]] Rule term_of_sum(const Increment& increment, RelationId relation) const {
    Rule rule = increment.chain.rule;
    std::vector<Pattern> varying;
    for (const std::size_t column : increment.varying) varying.push_back(rule.head.arguments[column]);
    std::vector<Pattern> head = arguments_in(increment.chain);
    head.push_back(context_.compound(fmt::format("{}_{}", name_, increment.group + 1), std::move(varying)));
    head.push_back(rule.head.arguments[amount_column()]);
    rule.head.relation = relation;
    rule.head.arguments = std::move(head);
    return rule;
  }

  Rule fault_beside(const CallChain& increment, const EffectSite& assignment) {
    note(increment, fmt::format("is an error if the assignment on line {} applies in the same step",
                                line_of(assignment)));
    Rule rule = increment.rule;
    const auto fresh = [&] { return Pattern::of_variable(rule.variable_count++); };
    std::vector<Pattern> arguments = arguments_in(increment);
    const Pattern subject = context_.compound(name_, arguments);
    std::vector<Pattern> columns(assignment.operation->call ? assignment.operation->call->size() : 0);
    std::ranges::generate(columns, fresh);
    columns.insert(columns.end(), arguments.begin(), arguments.end());
    std::generate_n(std::back_inserter(columns), assignment.names.size(), fresh);
    rule.body.push_back(increment.condition(assignment.relation.value(), std::move(columns)));
    // An increment of a var that has no value does not apply.
    arguments.push_back(fresh());
    rule.body.push_back(
        increment.condition(keyword::is_true, {context_.compound(name_, std::move(arguments))}));

    rule.variable_names.resize(rule.variable_count);
    rule.head.relation = keyword::fault;
    rule.head.arguments = {context_.compound("assigned_and_changed", {subject}), context_.line_of(rule.span)};
    return rule;
  }

  StateVariable& variable_;
  Context& context_;
  std::string name_;
  std::vector<Increment> increments_;
  std::vector<CallChain> assignments_;
  std::set<const EffectSite*> summed_;  // those that make a sum necessary
};

}  // namespace

void lower_increments(const std::vector<EffectRule>& operations, const std::vector<RelationId>& actors,
                      Context& context) {
  if (operations.empty() || context.names.variables.empty()) return;
  CallChains chains(operations, context);
  std::vector<VariableChanges> changes;
  for (auto& entry : context.names.variables) {
    StateVariable& variable = entry.second;
    const auto increments_it = [&](const EffectSite& site) {
      return site.variable == &variable && site.is_increment();
    };
    if (std::ranges::none_of(chains.sites(), increments_it)) continue;
    try {
      changes.emplace_back(variable, chains.to(variable), context);
    } catch (const LimitError& limit) {
      return context.diagnostics.add(Severity::error, variable.declaration->span, limit.what());
    }
  }
  if (changes.empty()) return;

  ChainProver prover(chains, actors, context);
  for (VariableChanges& variable : changes) variable.analyse(prover);
  for (VariableChanges& variable : changes) variable.lower(chains);
}

}  // namespace ludex::gdl::infix
