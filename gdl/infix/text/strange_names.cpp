#include "gdl/infix/text/strange_names.h"

#include <algorithm>

#include "base/spelling.h"
#include "gdl/infix/text/text_rules.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

class Mentions {
 public:
  Mentions(const std::vector<Syntax>& sentences, Context& context) : context_(context) {
    for (const Syntax& sentence : sentences) gather(sentence);
  }

  void check(const Syntax& node) const {
    if (context_.diagnostics.all().size() > limits::errors || context_.program.source->in_library(node.span))
      return;
    if (node.kind == Kind::given || node.kind == Kind::play || node.kind == Kind::expect)
      return check_test_line(node);
    if (node.kind == Kind::string) {
      for (const Syntax& hole : node.items) check_name(hole, subjects_);
    } else if (const Syntax* subject = subject_of(node)) {
      check_name(*subject, in_holes_);
      if (text_word_of(node) == TextWord::log) check_arity(*subject);
    } else if (node.kind == Kind::rule && !text_word_of(node)) {
      check_word(node.items.front());
    }
  }

 private:
  static const Syntax* subject_of(const Syntax& sentence) {
    if (!text_word_of(sentence)) return nullptr;
    const Syntax& word = sentence.items.front().items.front();
    return word.items.empty() ? nullptr : &word.items.front();
  }

  void gather(const Syntax& node) {
    if (node.kind == Kind::test) return;
    if (!text_word_of(node)) {
      if (node.is_atom()) arities_[node.text].insert(node.items.size());
      for (const Syntax& item : node.items) gather(item);
      return;
    }
    if (const Syntax* subject = subject_of(node)) subjects_.insert(subject->text);
    for_each_node(node.items.front().items.back(), [&](const Syntax& part) { in_holes_.insert(part.text); });
  }

  void check_test_line(const Syntax& line) const {
    for_each_node(line, [&](const Syntax& node) {
      check_name(node, {});
      if ((node.text == "legal" || node.text == "does") && node.kind == Kind::call)
        check_arity(node.items.back());
    });
  }

  void check_name(const Syntax& atom, const std::set<std::string>& also_known) const {
    static const std::set<std::string> built_in = {
        "legal",  "does",  "sees",   "did",   "true",  "next",    "phase",       "mover",
        "random", "min",   "max",    "abs",   "name",  "same",    "description", "counted",
        "letter", "ratio", "signed", "words", "false", "distinct"};
    if (!atom.is_atom() || atom.is_number() || built_in.contains(atom.text)) return;
    if (arities_.contains(atom.text) || also_known.contains(atom.text)) return;
    std::vector<std::string> known;
    for (const auto& entry : arities_) known.push_back(entry.first);
    context_.diagnostics.warning(atom.span, "the rules never mention {}{}", atom.text,
                                 did_you_mean(atom.text, known));
  }

  void check_arity(const Syntax& move) const {
    const auto found = move.is_atom() ? arities_.find(move.text) : arities_.end();
    if (found == arities_.end() || found->second.contains(move.items.size())) return;
    const std::size_t arity = *found->second.rbegin();
    context_.diagnostics.warning(move.span, "in the rules {} has {} argument{}", move.text, arity,
                                 arity == 1 ? "" : "s");
  }

  // A function that gives text, and is a slip away from one of the words for it.
  void check_word(const Syntax& head) const {
    if (!head.is_binary("=") || !head.items[2].is_text() || in_holes_.contains(head.items[0].text)) return;
    const Syntax& atom = head.items[0];
    if (const auto word = closest_name(atom.text, {text_words.begin(), text_words.end()}))
      context_.diagnostics.warning(atom.span, "no text uses {}; did you mean {}?", atom.text, *word);
  }

  Context& context_;
  std::map<std::string, std::set<std::size_t>> arities_;  // outside text and tests
  std::set<std::string> subjects_;
  std::set<std::string> in_holes_;
};

}  // namespace

void warn_of_strange_names(const std::vector<Syntax>& sentences, Context& context) {
  const Mentions mentions(sentences, context);
  for (const Syntax& sentence : sentences)
    for_each_node(sentence, [&](const Syntax& node) { mentions.check(node); });
}

}  // namespace ludex::gdl::infix
