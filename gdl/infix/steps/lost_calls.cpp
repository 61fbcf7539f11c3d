#include "gdl/infix/steps/lost_calls.h"

#include <algorithm>

#include "gdl/infix/state/chain_prover.h"
#include "gdl/infix/steps/scheduler.h"

namespace ludex::gdl::infix {
namespace {

bool loses_a_second_call(const EffectRule& operation, const Context& context) {
  if (!operation.call || operation.sentence->is_generated()) return false;
  return std::ranges::any_of(operation.effects(), [&](const Syntax* effect) {
    return effect->kind == Syntax::Kind::step ? context.scheduler->step_of(*effect).counts
                                              : moves_an_item(*effect);
  });
}

// The calls of one sentence.
class SentenceCalls {
 public:
  SentenceCalls(const EffectRule& operation, std::vector<CallChain> chains, Context& context)
      : operation_(operation), chains_(std::move(chains)), context_(context) {
    if (chains_.empty()) return;
    // Two calls are one if they give the sentence's variables the same values.
    for (const std::string& name : chains_.front().column_names) same_.push_back(!name.empty());
    same_.resize(1 + operation.call->size() + std::ranges::count(same_, true) - 1);
    same_.front() = keeps_movers_apart();
  }

  void analyse(ChainProver& prover) {
    for (std::size_t index = 0; index < chains_.size(); ++index) {
      varying_.push_back(prover.varying_columns(chains_[index], same_));
      if (!varying_.back().empty()) suspects_.insert(index);
      for (std::size_t earlier = 0; earlier < index; ++earlier) {
        if (prover.may_meet(chains_[earlier], chains_[index], same_)) suspects_.insert({earlier, index});
      }
    }
  }

  void lower(CallChains& all) const {
    if (suspects_.empty()) return;
    const RelationId calls = context_.program.add_relation("call", key_of(chains_.front()).size() + 1);
    for (const std::size_t index : suspects_) {
      all.keep(one_call(index, calls));
      all.keep(fault_at(chains_[index], calls));
    }
  }

 private:
  [[nodiscard]] bool keeps_movers_apart() const {
    for (const Syntax* effect : operation_.effects()) {
      if (effect->kind == Syntax::Kind::step) return context_.scheduler->step_of(*effect).has_mover;
    }
    return std::ranges::count(chains_.front().end->names, "mover") > 0;
  }

  [[nodiscard]] std::vector<Pattern> key_of(const CallChain& chain) const {
    std::vector<Pattern> key;
    for (std::size_t column = 0; column < same_.size(); ++column) {
      if (same_[column]) key.push_back(chain.rule.head.arguments[column]);
    }
    return key;
  }

  // (key, which time it is)
  [[nodiscard]] Rule one_call(std::size_t index, RelationId calls) const {
    Rule rule = chains_[index].rule;
    std::vector<Pattern> time;
    for (const std::size_t column : varying_[index]) time.push_back(rule.head.arguments[column]);
    rule.head.relation = calls;
    rule.head.arguments = key_of(chains_[index]);
    rule.head.arguments.push_back(context_.compound(fmt::format("call_{}", index + 1), std::move(time)));
    return rule;
  }

  // The author's own call that is nearest to the sentence.
  [[nodiscard]] Span place_of_call(const CallChain& chain) const {
    const auto own = std::ranges::find_if(
        chain.calls, [&](const Syntax* call) { return !context_.program.source->in_library(call->span); });
    return own != chain.calls.end() ? (*own)->span : operation_.sentence->span;
  }

  [[nodiscard]] Rule fault_at(const CallChain& chain, RelationId calls) const {
    Rule rule = chain.rule;
    rule.span = rule.head.span = place_of_call(chain);
    std::vector<Pattern> any_call = key_of(chain);
    any_call.push_back(Pattern::of_variable(rule.variable_count++));
    rule.variable_names.resize(rule.variable_count);
    const Pattern one = Pattern::of_term(integer_term(1));
    rule.body.push_back({Literal::Kind::several, calls, std::move(any_call), one, one, rule.span, {}, {}});

    const auto arguments = chain.rule.head.arguments.begin() + 1;
    const Pattern call =
        make_compound(context_.names.symbol(operation_.sentence->items.front().text, {}),
                      {arguments, arguments + std::ssize(*operation_.call)}, {}, *context_.program.terms);
    rule.head.relation = keyword::fault;
    rule.head.arguments = {context_.compound("called_twice", {call}), context_.line_of(rule.span)};
    return rule;
  }

  const EffectRule& operation_;
  std::vector<CallChain> chains_;
  Context& context_;
  Chase::Columns same_;
  std::vector<std::vector<std::size_t>> varying_;  // for each chain
  std::set<std::size_t> suspects_;                 // the chains that may not be alone
};

}  // namespace

void forbid_lost_calls(const std::vector<EffectRule>& operations, const std::vector<RelationId>& actors,
                       Context& context) {
  const auto is_at_risk = [&](const EffectRule& one) { return loses_a_second_call(one, context); };
  if (std::ranges::none_of(operations, is_at_risk)) return;
  CallChains chains(operations, context);
  std::vector<SentenceCalls> sentences;
  for (const EffectRule& operation : operations) {
    try {
      if (is_at_risk(operation)) sentences.emplace_back(operation, chains.to(operation), context);
    } catch (const LimitError& limit) {
      return context.diagnostics.add(Severity::error, operation.sentence->span, limit.what());
    }
  }
  ChainProver prover(chains, actors, context);
  for (SentenceCalls& calls : sentences) calls.analyse(prover);
  for (const SentenceCalls& calls : sentences) calls.lower(chains);
}

}  // namespace ludex::gdl::infix
