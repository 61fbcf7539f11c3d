#include "gdl/infix/steps/late_reads.h"

#include <algorithm>
#include <utility>

#include "gdl/infix/state/chain_prover.h"
#include "gdl/infix/steps/scheduler.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

// What an effect assigns, removes, adds or calls.
const Syntax* target_of(const Syntax& effect) {
  return effect.kind == Kind::comparison || effect.kind == Kind::negation ? &effect.items.front() : &effect;
}

bool is_about_a_var(const Syntax& atom, Names& names) {
  return atom.is_atom() && (names.variable(atom) != nullptr || names.variable_with_value(atom) != nullptr);
}

std::vector<std::string> vars_changed_by(const Syntax& effect, Names& names) {
  if (effect.kind == Kind::change) return vars_of_changed_list(effect);
  if (effect.is("goto", 1)) return {"phase"};
  if (is_about_a_var(*target_of(effect), names)) return {target_of(effect)->text};
  return {};
}

// Finds the vars that a sentence reads in its step, also through rules and calls.
class VarReads {
 public:
  VarReads(const std::vector<Syntax>& sentences, Names& names) : names_(names) {
    for (const Syntax& sentence : sentences) {
      add(sentence);
      for (const Syntax& inner : sentence.items) {
        if (inner.kind == Kind::rule) add(inner);
      }
    }
  }

  std::set<std::string> of(const Syntax& operation) {
    seen_.clear();
    for (waiting_ = {&operation}; !waiting_.empty();) {
      const Syntax& sentence = *waiting_.back();
      waiting_.pop_back();
      if (seen_.insert(&sentence).second) read_sentence(sentence);
    }
    return std::exchange(found_, {});
  }

 private:
  using Definitions = std::multimap<Signature, const Syntax*>;

  void add(const Syntax& sentence) {
    if (sentence.kind != Kind::rule && sentence.kind != Kind::operation) return;
    const Syntax& head = *target_of(sentence.items.front());
    (sentence.kind == Kind::rule ? rules_ : operations_).emplace(signature_of(head), &sentence);
    if (sentence.items.front().is_binary("="))
      rules_.emplace(Signature(head.text, head.items.size() + 1), &sentence);
  }

  void follow(const Definitions& definitions, const Syntax& atom) {
    if (!atom.is_atom()) return;
    for (auto [entry, end] = definitions.equal_range(signature_of(atom)); entry != end; ++entry)
      waiting_.push_back(entry->second);
  }

  void read(const Syntax& syntax) {
    for_each_node(syntax, [&](const Syntax& node) {
      if (is_about_a_var(node, names_)) found_.insert(node.text);
      follow(rules_, node);
    });
  }

  // All but the target itself: an increment comes to the same whenever it applies.
  void read_around_target(const Syntax& effect) {
    for (const Syntax& argument : target_of(effect)->items) read(argument);
    if (effect.kind == Kind::comparison) read(effect.items.back());
  }

  void read_sentence(const Syntax& sentence) {
    read_around_target(sentence.items.front());
    if (const Syntax* body = sentence.part(Kind::body)) read(*body);
    if (sentence.kind == Kind::rule) return;
    for (const Syntax* effect : conjuncts_of(*sentence.part(Kind::effects))) {
      if (!effect->is("goto", 1)) read_around_target(*effect);
      follow(operations_, *effect);
    }
  }

  Names& names_;
  Definitions rules_;
  Definitions operations_;
  std::vector<const Syntax*> waiting_;
  std::set<const Syntax*> seen_;
  std::set<std::string> found_;
};

// A sentence that waits for a draw, and an effect on a var that it then reads.
struct LateRead {
  const EffectRule* start;
  const EffectRule* other;
  const Syntax* effect;
  std::string var;
};

class LateReads {
 public:
  LateReads(const std::vector<EffectRule>& operations, Context& context)
      : operations_(operations), context_(context) {
    for (const EffectRule& operation : operations) {
      for (const Syntax* effect : operation.effects()) {
        if (effect->kind == Kind::step && context.scheduler->step_of(*effect).is_implied)
          starts_[effect->text] = &operation;
      }
    }
  }

  void warn(const std::vector<Syntax>& sentences, const std::vector<RelationId>& actors) {
    if (starts_.empty()) return;
    VarReads reads(sentences, context_.names);
    for (const EffectRule& operation : operations_) {
      const Syntax& head = operation.sentence->items.front();
      if (head.kind == Kind::step && starts_.contains(head.text))
        suspect(*starts_.at(head.text), reads.of(*operation.sentence));
    }
    if (suspects_.empty()) return;

    CallChains all(operations_, context_);
    for (const LateRead& read : suspects_) {
      for (const EffectRule* operation : {read.start, read.other}) {
        if (!chains_.contains(operation)) chains_[operation] = all.to(*operation);
      }
    }
    ChainProver prover(all, actors, context_);
    std::set<const EffectRule*> warned;
    for (const LateRead& read : suspects_) {
      if (warned.contains(read.start) || !may_share_a_move(read, prover)) continue;
      warned.insert(read.start);
      context_.diagnostics.warning(
          read.start->sentence->span,
          "this looks at a shuffled list, so it applies after the rest of the move, and reads {} as line {} "
          "leaves it; give the old value a name before ==>, or put the effects in order with then",
          read.var, context_.program.source->line_number(read.effect->span));
    }
  }

 private:
  void suspect(const EffectRule& start, const std::set<std::string>& vars_read) {
    for (const EffectRule& other : operations_) {
      for (const Syntax* effect : other.effects()) {
        for (const std::string& var : vars_changed_by(*effect, context_.names)) {
          if (vars_read.contains(var)) suspects_.push_back({&start, &other, effect, var});
        }
      }
    }
  }

  bool may_share_a_move(const LateRead& read, ChainProver& prover) const {
    return std::ranges::any_of(chains_.at(read.start), [&](const CallChain& start) {
      return std::ranges::any_of(chains_.at(read.other), [&](const CallChain& other) {
        return prover.may_meet(start, other, {true});
      });
    });
  }

  const std::vector<EffectRule>& operations_;
  Context& context_;
  std::map<std::string, const EffectRule*> starts_;  // by the step that they leave to come
  std::vector<LateRead> suspects_;
  std::map<const EffectRule*, std::vector<CallChain>> chains_;
};

}  // namespace

void warn_of_late_reads(const std::vector<Syntax>& sentences, const std::vector<EffectRule>& operations,
                        const std::vector<RelationId>& actors, Context& context) {
  try {
    LateReads(operations, context).warn(sentences, actors);
  } catch (const LimitError&) {  // NOLINT(bugprone-empty-catch): too many calls to follow are no mistake
  }
}

}  // namespace ludex::gdl::infix
