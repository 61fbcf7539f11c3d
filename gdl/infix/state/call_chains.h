#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gdl/infix/rule_builder.h"

// The ways in which a move leads to an effect. The rules for calls say only which are made in a step, and
// these say how often.
namespace ludex::gdl::infix {

// A sentence with effects.
struct EffectRule {
  const Syntax* sentence;
  const Syntax* phase;  // null outside the phases
  RelationId actors;
  // The arguments of the call that it answers. Without them it answers a move.
  std::optional<std::vector<Pattern>> call;
  RuleBuilder conditions;

  [[nodiscard]] std::vector<const Syntax*> effects() const {
    return conjuncts_of(*sentence->part(Syntax::Kind::effects));
  }
};

// One effect of a sentence: a call, or a change of a var's value. It may also be the sentence as a whole.
struct EffectSite {
  const EffectRule* operation;
  const Syntax* effect;
  StateVariable* variable;  // null for a call

  // Set when a chain first passes through it. It has a tuple for each time that the effect applies: the
  // arguments of the call that it answers; those of its own call or var, and any amount; then the named
  // variables.
  std::optional<RelationId> relation = {};
  std::vector<std::string> names = {};

  [[nodiscard]] bool is_increment() const { return effect->is_binary("+=") || effect->is_binary("-="); }
  [[nodiscard]] bool is_whole_sentence() const { return effect == operation->sentence; }
};

// From a move, through calls, to an effect on a var.
struct CallChain {
  // The head has the mover, the var's arguments and an increment's amount. The columns after those tell apart
  // the times that the chain is followed.
  Rule rule;
  std::vector<std::string> column_names;  // empty for those that belong to the calls
  const EffectSite* end = nullptr;
  std::vector<const Syntax*> calls;   // from the last to the first, but for those within a recursion
  RelationId actors = keyword::acts;  // of the phase in which it starts
  bool passes_mover = false;          // a called sentence of it mentions mover
  bool recurs = false;                // it passes through a recursion, in which equal calls are one
  std::string shape;                  // orders chains in a way that the order of the file does not change

  [[nodiscard]] Literal condition(RelationId relation, std::vector<Pattern> arguments) const {
    return {Literal::Kind::holds, relation, std::move(arguments), {}, {}, rule.span, {}, {}};
  }
};

class CallChains {
 public:
  CallChains(const std::vector<EffectRule>& operations, Context& context);

  [[nodiscard]] const std::deque<EffectSite>& sites() const { return sites_; }
  // All that end in an effect on the var. Throws LimitError if there are too many.
  std::vector<CallChain> to(const StateVariable& variable);
  // All that make the sentence apply. After the mover, a head has the arguments of the call that it answers,
  // and then the sentence's variables.
  std::vector<CallChain> to(const EffectRule& operation);

  // The rules of a site's relation.
  [[nodiscard]] const std::vector<Rule>& rules_of(RelationId relation) const { return drafts_.at(relation); }
  // Adds the rule to the program, and with it those of the sites and recursions that it reads.
  void keep(Rule rule);

 private:
  void find_recursions();
  void note_terms(const Pattern& pattern);
  RelationId define(EffectSite& site);
  RelationId calls_beneath(const Signature& entry, const Signature& inner);
  void end_at(EffectSite& site, std::size_t results);
  void extend(CallChain chain, EffectSite& site, const std::vector<Pattern>& results);
  void extend_by_callers(const CallChain& chain, const Signature& called,
                         const std::vector<Pattern>& arguments);
  [[nodiscard]] bool stays_in_recursion(const EffectSite& call) const;

  Context& context_;
  std::deque<EffectSite> sites_;
  std::map<Signature, std::vector<EffectSite*>> callers_;
  std::map<Signature, std::uint32_t> component_;  // operations that call each other share one
  std::set<std::pair<Term, std::size_t>> terms_;  // the kinds that the rules make, and so might be moves
  std::map<std::pair<Signature, Signature>, RelationId> calls_beneath_;
  std::map<RelationId, std::vector<Rule>> drafts_;
  std::vector<CallChain> found_;
  std::size_t links_ = 0;
};

}  // namespace ludex::gdl::infix
