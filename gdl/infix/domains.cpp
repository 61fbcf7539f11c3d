#include "gdl/infix/domains.h"

#include "base/spelling.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

// It reads the text and not the lowered rules, so that a name which only some parameters bring in is no
// mistake.
class DomainCheck {
 public:
  DomainCheck(const std::vector<Syntax>& sentences, Context& context)
      : context_(context), names_(context.names) {
    for (const Syntax& sentence : sentences) {
      for_each_node(sentence, [&](const Syntax& node) {
        if (node.kind != Kind::rule && node.kind != Kind::param) return;
        const Syntax& head = node.items.front();
        definitions_[head.is_binary("=") ? head.items.front().text : head.text].push_back(&node);
      });
    }
  }

  void check_sentence(const Syntax& sentence) {
    if (sentence.kind == Kind::body || sentence.kind == Kind::effects || sentence.kind == Kind::require ||
        sentence.kind == Kind::given || sentence.kind == Kind::expect)
      return check(sentence);
    if (sentence.kind == Kind::rule && sentence.items.front().is("init", 1)) check(sentence.items.front());
    if (sentence.kind == Kind::var && sentence.part(Kind::value) != nullptr)
      check_value(sentence.items.front(), *sentence.part(Kind::value));
    for (const Syntax& item : sentence.items) check_sentence(item);
  }

 private:
  void check(const Syntax& node) {
    // A move, a percept or an operation may share a var's name.
    const bool is_other = node.text == "does" || node.text == "legal" || node.text == "sees";
    if (node.kind == Kind::call && is_other) return;
    if (node.kind == Kind::comparison && node.items.size() == 3) {
      check_value(node.items[0], node.items[2]);
      check_value(node.items[2], node.items[0]);
    } else if (node.kind == Kind::call && !names_.operations.contains(signature_of(node))) {
      check_arguments(node);
    }
    for (const Syntax& item : node.items) check(item);
  }

  void check_arguments(const Syntax& atom) {
    const StateVariable* variable = names_.variable(atom);
    if (variable == nullptr) variable = names_.variable_with_value(atom);
    for (std::size_t column = 0; variable != nullptr && column < atom.items.size(); ++column) {
      const Syntax& declaration = *variable->declaration;
      check_member(atom.items[column], atom.text,
                   column < variable->arity ? declaration.items.front().items[column]
                                            : *declaration.part(Kind::domain));
    }
  }

  void check_value(const Syntax& atom, const Syntax& value) {
    const StateVariable* variable = names_.variable(atom);
    if (variable != nullptr && variable->has_value)
      check_member(value, atom.text, *variable->declaration->part(Kind::domain));
  }

  // Whether the name stands for itself.
  bool is_constant(const Syntax& name) {
    return name.kind == Kind::name && !name.is_number() && name.text != "mover" && name.text != "owner" &&
           !names_.parameters.contains(name.text) && !names_.functions.contains(signature_of(name)) &&
           names_.variable(name) == nullptr;
  }

  void check_member(const Syntax& term, const std::string& variable, const Syntax& domain) {
    if (term.kind == Kind::set) {
      for (const Syntax& item : term.items) check_member(item, variable, domain);
    }
    if (!is_constant(term) || context_.diagnostics.all().size() > limits::errors) return;
    const auto [entry, added] = words_.try_emplace(&domain);
    std::set<std::string>& words = entry->second;
    if (added) gather_words(domain, words);
    if (words.contains(term.text) || words.contains("any")) return;
    context_.diagnostics.warning(term.span, "{} is outside the domain of {}{}", term.text, variable,
                                 did_you_mean(term.text, {words.begin(), words.end()}));
  }

  // Every name in the domain and in what defines it, which is more than its members. `any` means that there
  // is no telling.
  void gather_words(const Syntax& domain, std::set<std::string>& words) {
    for (std::vector<const Syntax*> waiting = {&domain}; !waiting.empty();) {
      const Syntax& next = *waiting.back();
      waiting.pop_back();
      for_each_node(next, [&](const Syntax& node) {
        if (node.is_atom() && (names_.is_fluent(node) || node.is("true", 1))) words.insert("any");
        if (node.kind == Kind::variable || node.text.empty() || !words.insert(node.text).second) return;
        if (const auto set = context_.program.parameters.find(node.text);
            set != context_.program.parameters.end())
          words.insert(set->second);
        if (const auto found = definitions_.find(node.text); node.is_atom() && found != definitions_.end())
          waiting.insert(waiting.end(), found->second.begin(), found->second.end());
      });
    }
  }

  Context& context_;
  Names& names_;
  std::map<std::string, std::vector<const Syntax*>> definitions_;
  std::map<const Syntax*, std::set<std::string>> words_;
};

}  // namespace

void warn_of_names_outside_domains(const std::vector<Syntax>& sentences, Context& context) {
  DomainCheck check(sentences, context);
  for (const Syntax& sentence : sentences) {
    if (!context.program.source->in_library(sentence.span)) check.check_sentence(sentence);
  }
}

}  // namespace ludex::gdl::infix
