#pragma once

#include <optional>

#include "gdl/infix/state/call_chains.h"
#include "gdl/infix/steps/sequences.h"

namespace ludex::gdl::infix {

// A file's sentences, with its lists and sequences spelt out in plain ones.
struct ExpandedText {
  ExpandedText(std::vector<Syntax> written, Diagnostics& diagnostics);

  // Whether some steps are not those of the phases.
  [[nodiscard]] bool has_own_steps() const { return !steps.empty() || draws; }

  std::vector<Syntax> sentences;
  Collections collections;
  std::vector<AutomaticStep> steps;
  bool draws = false;  // from a shuffled list
};

// Lowers the rules that decide what kind of step comes next. Chance draws from a list if something must know
// an undrawn item. Otherwise the automatic step of the lowest rank is taken, in which no role acts. Only if
// there is none do the phases have their say, or may the game end. It adds nothing to a game without such
// steps.
class StepScheduler {
 public:
  StepScheduler(const ExpandedText& expansion, Context& context);

  // That which a node of Kind::step stands for.
  [[nodiscard]] const AutomaticStep& step_of(const Syntax& node) const {
    return expansion_.steps[std::stoul(node.text)];
  }

  // Adds what sets off an operation whose head is of Kind::step, and its conditions.
  void begin(EffectRule& operation);
  // For an operation that answers a move or a call.
  void restrict(const Syntax& sentence, bool answers_a_call, RuleBuilder& rule);
  void require_a_chosen_step(RuleBuilder& rule);
  // One in which no step of these is under way or due.
  void require_a_settled_state(RuleBuilder& rule);
  // The effect that leaves the next part of a sequence to come.
  void schedule(const Syntax& effect, RuleBuilder& rule);
  // Has chance draw at once what a sentence looks at outside its effects. `rule` says where it applies.
  void draw_early(const Syntax& sentence, const RuleBuilder& rule);

  // Call it when all else is lowered.
  void finish();

 private:
  [[nodiscard]] RelationId relation(const std::string& name, std::size_t arity) const;
  void want(const Syntax& syntax, const RuleBuilder& rule);
  void require_turn_of(const AutomaticStep& step, RuleBuilder& rule);
  void resume(std::size_t index, RuleBuilder& rule);
  void check_moves_are_not_read();
  void check_lookaheads();
  void restrict_rules_of(RelationId keyword, RelationId condition);

  const ExpandedText& expansion_;
  Context& context_;
  std::vector<std::vector<std::string>> kept_;  // for each step, the variables in its fact
};

}  // namespace ludex::gdl::infix
