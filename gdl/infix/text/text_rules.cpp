#include "gdl/infix/text/text_rules.h"

#include <algorithm>
#include <utility>

namespace ludex::gdl::infix {
namespace {

class TextParts {
 public:
  TextParts(RuleBuilder& rule, Context& context) : rule_(rule), context_(context) {}

  void add(const Syntax& string) {
    if (!(letters_.empty() && parts_.empty()) && !letters_.ends_with(' ') && !letters_.ends_with('\n'))
      letters_ += ' ';
    const std::string& raw = string.text;
    auto hole = string.items.begin();
    for (std::size_t at = 1; at + 1 < raw.size(); ++at) {
      if (raw[at] == '\\') {
        letters_ += raw[++at] == 'n' ? '\n' : raw[at];
      } else if (raw[at] == '{') {
        end_letters();
        parts_.push_back(rule_.term(*hole));
        at = raw.find('}', hole->span.offset + hole->span.length - string.span.offset);
        ++hole;
      } else {
        letters_ += static_cast<unsigned char>(raw[at]) < ' ' ? ' ' : raw[at];
      }
    }
  }

  Pattern whole(Span span) && {
    TermStore& terms = *context_.program.terms;
    if (parts_.empty()) return Pattern::of_term(string_term(letters_, terms), span);
    end_letters();
    return make_compound(string_term("", terms), std::move(parts_), span, terms);
  }

 private:
  void end_letters() {
    if (letters_.empty()) return;
    parts_.push_back(Pattern::of_term(string_term(std::exchange(letters_, {}), *context_.program.terms)));
  }

  RuleBuilder& rule_;
  Context& context_;
  std::string letters_;  // since the last part
  std::vector<Pattern> parts_;
};

}  // namespace

std::optional<TextWord> text_word_of(const Syntax& sentence) {
  if (sentence.kind != Syntax::Kind::rule) return std::nullopt;
  const Syntax& head = sentence.items.front();
  if (!head.is_binary("=") || !head.items[0].is_atom() || !head.items[2].is_text()) return std::nullopt;
  const auto* const found = std::ranges::find(text_words, head.items[0].text);
  if (found == text_words.end()) return std::nullopt;
  return static_cast<TextWord>(found - text_words.begin());
}

Pattern text_term(const Syntax& text, RuleBuilder& rule, Context& context) {
  TextParts parts(rule, context);
  for (const Syntax& string : text.kind == Syntax::Kind::string ? std::span(&text, 1) : std::span(text.items))
    parts.add(string);
  return std::move(parts).whole(text.span);
}

void lower_text(const Syntax& sentence, const Syntax* phase, RuleBuilder rule, Context& context) {
  const TextWord word = text_word_of(sentence).value();
  const Syntax& head = sentence.items.front();
  const Syntax& atom = head.items[0];
  const std::size_t most = word == TextWord::prompt || word == TextWord::result ? 0 : 1;
  if (atom.items.size() > most) {
    return context.diagnostics.error(atom.span, "{} takes {}", atom.text,
                                     most == 0 ? "no argument" : "one argument, or none");
  }
  if (const Syntax* weight = sentence.part(Syntax::Kind::weight))
    return context.diagnostics.error(weight->span, "text has no weight");

  Pattern subject = context.compound(no_subject, {});
  if (word == TextWord::prompt) {
    subject = rule.bind_mover();
    rule.holds(context.players, {subject}, atom.span);
  } else if (!atom.items.empty()) {
    // As in an effect's head, a name here is never the var or function that is spelt the same.
    const Syntax& thing = atom.items.front();
    subject = thing.is_atom() ? rule.structure(thing) : rule.term(thing);
    if (word == TextWord::log) {
      rule.holds(keyword::does, {rule.bind_mover(), subject}, thing.span);
      subject = rule.mover();
    }
  } else if (phase != nullptr && (word == TextWord::name || word == TextWord::description)) {
    subject = context.compound("phase", {rule.structure(phase->items.front())});
  }
  if (const Syntax* body = sentence.part(Syntax::Kind::body)) rule.condition(*body);
  const Pattern text = rule.term(head.items[2]);
  if (!rule.is_bound(subject))
    rule.holds(context.program.relation_named(std::string(asked_about), 1), {subject}, atom.span);
  rule.emit(context.program.relation_named("$" + atom.text, 1),
            {context.compound("entry", {subject, Pattern::of_place(sentence.span.offset), text})}, head.span);
}

}  // namespace ludex::gdl::infix
