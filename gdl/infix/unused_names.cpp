#include "gdl/infix/unused_names.h"

#include "base/spelling.h"
#include "gdl/infix/text/text_rules.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

class NameUses {
 public:
  NameUses(const std::vector<Syntax>& sentences, Context& context) : context_(context) {
    for (const Syntax& sentence : sentences) {
      if (!text_word_of(sentence)) for_each_node(sentence, [&](const Syntax& node) { gather(node); });
    }
  }

  void check(const Syntax& sentence) const {
    if (context_.diagnostics.all().size() > limits::errors) return;
    const bool matches_moves =
        sentence.kind == Kind::operation || sentence.kind == Kind::hide || sentence.kind == Kind::show;
    if (matches_moves && !context_.program.source->in_library(sentence.span))
      check_subject(sentence.items.front());
    if (sentence.kind != Kind::operation) return;
    for (const Syntax* effect : conjuncts_of(*sentence.part(Kind::effects))) {
      check_effect(effect->kind == Kind::negation ? effect->items.front() : *effect);
    }
  }

 private:
  void gather(const Syntax& node) {
    if (node.kind == Kind::body || node.kind == Kind::show || node.kind == Kind::require) {
      for_each_node(node, [&](const Syntax& atom) { read_.insert(signature_of(atom)); });
    }
    if (node.kind != Kind::rule) return;
    // A move may be named anywhere in a fact or a head, and reach legal through a variable.
    for (const Syntax& argument : node.items.front().items) {
      for_each_node(argument, [&](const Syntax& atom) {
        if (atom.is_atom())
          (node.items.front().text == "legal" ? moves_ : other_terms_).insert(signature_of(atom));
      });
    }
  }

  void check_subject(const Syntax& subject) const {
    const Signature signature = signature_of(subject);
    Names& names = context_.names;
    if (!subject.is_atom() || moves_.contains(signature) || other_terms_.contains(signature) ||
        read_.contains(signature)) {
      return;
    }
    if (names.called.contains(signature) || names.is_fluent(subject) ||
        names.parameters.contains(subject.text))
      return;
    if (is_integer(names.symbol(subject.text, subject.span))) return;
    std::vector<std::string> known;
    for (const auto& [name, arity] : moves_) {
      if (name != subject.text) known.push_back(name);
    }
    context_.diagnostics.warning(subject.span, "no move or effect matches {}{}", context_.quote(subject),
                                 did_you_mean(subject.text, known, names.hint(subject)));
  }

  void check_effect(const Syntax& effect) const {
    const Signature signature = signature_of(effect);
    if (!effect.is_atom() || !context_.names.fluents.contains(signature)) return;
    if (read_.contains(signature) || effect.is("control", 1) || effect.is("score", 2)) return;
    context_.diagnostics.warning(effect.span, "{} is no operation or var, and nothing reads it as a fact{}",
                                 context_.quote(effect), context_.names.hint(effect));
  }

  Context& context_;
  std::set<Signature> read_;
  std::set<Signature> moves_;
  std::set<Signature> other_terms_;
};

}  // namespace

void warn_of_unused_names(const std::vector<Syntax>& sentences, Context& context) {
  const NameUses uses(sentences, context);
  for (const Syntax& sentence : sentences)
    for_each_node(sentence, [&](const Syntax& node) { uses.check(node); });
}

}  // namespace ludex::gdl::infix
