#include "authoring/explain/switched_off.h"

#include "authoring/explain/wording.h"
#include "gdl/infix/rule_builder.h"

namespace ludex::explain {
namespace {

using gdl::infix::RuleBuilder;
using gdl::infix::Syntax;

class SwitchedOffFinder {
 public:
  explicit SwitchedOffFinder(const gdl::Program& program)
      : program_(program),
        scratch_(program),
        text_(gdl::infix::parse(*program.source,
                                {0, static_cast<std::uint32_t>(program.source->text().size())}, ignored_)),
        names_(text_.sentences, scratch_, ignored_),
        context_{scratch_, names_, ignored_, false, gdl::keyword::role, 0, {}, {}} {}

  std::vector<SwitchedOff> run() {
    for (const auto& [name, value] : program_.parameters)
      names_.parameter_values[name] = gdl::Pattern::of_term(program_.terms->symbol(value));
    for (const Syntax& sentence : text_.sentences) visit(sentence, nullptr);
    return std::move(found_);
  }

 private:
  // `off` is the false condition of the phase around it, if that has one.
  void visit(const Syntax& sentence, const Syntax* off) {
    if (const Syntax* body = sentence.part(Syntax::Kind::body); body != nullptr && off == nullptr) {
      const std::vector<const Syntax*> conditions = conjuncts_of(*body);
      const auto first =
          std::ranges::find_if(conditions, [&](const Syntax* part) { return is_false(*part); });
      if (first != conditions.end()) off = *first;
    }
    for (const Syntax& inner : sentence.items) {
      if (inner.is_sentence()) visit(inner, off);
    }
    if (off == nullptr) return;
    if (sentence.kind == Syntax::Kind::rule) add_rule(sentence.items.front(), *off);
    if (sentence.kind != Syntax::Kind::operation) return;
    for (const Syntax* effect : conjuncts_of(*sentence.part(Syntax::Kind::effects)))
      add_effect(*effect, *off);
  }

  // Whether the front end makes no rule of it.
  bool is_false(const Syntax& condition) {
    const gdl::RelationId probe = scratch_.add_relation("probe", 0);
    scratch_.rules.clear();
    context_.literals = 0;
    RuleBuilder rule(context_, condition.span);
    rule.condition(condition);
    rule.emit(probe, {}, condition.span);
    return std::ranges::none_of(scratch_.rules,
                                [&](const gdl::Rule& made) { return made.head.relation == probe; });
  }

  void add_rule(const Syntax& head, const Syntax& condition) {
    RuleBuilder rule(context_, head.span);
    const Syntax& atom = head.is_binary("=") ? head.items[0] : head;
    if (atom.is("legal", 1)) {
      const Syntax& move = atom.items.front();
      return add(gdl::keyword::legal,
                 {rule.fresh(), move.kind == Syntax::Kind::call ? rule.structure(move) : rule.term(move)},
                 head, condition);
    }
    std::vector<gdl::Pattern> arguments = rule.terms(atom.items);
    if (head.is_binary("=")) arguments.push_back(rule.term(head.items[2]));
    const gdl::RelationId relation = names_.relation(atom, arguments.size());
    if (relation < program_.relations.size()) add(relation, std::move(arguments), head, condition);
  }

  void add_effect(const Syntax& effect, const Syntax& condition) {
    const Syntax& target = effect.is_atom() ? effect : effect.items.front();
    if (!target.is_atom()) return;
    RuleBuilder rule(context_, effect.span);
    std::vector<gdl::Pattern> arguments = rule.terms(target.items);
    if (const auto* variable = names_.variable(target); variable != nullptr && variable->has_value)
      arguments.push_back(rule.fresh());
    add(effect.kind == Syntax::Kind::negation ? gdl::keyword::deleted : gdl::keyword::added,
        {gdl::make_compound(names_.symbol(target.text, {}), std::move(arguments), {}, *scratch_.terms)},
        effect, condition);
  }

  void add(gdl::RelationId relation, std::vector<gdl::Pattern> arguments, const Syntax& head,
           const Syntax& condition) {
    std::vector<std::string> values;
    for_each_node(condition, [&](const Syntax& node) {
      if (const auto value = program_.parameters.find(node.text); value != program_.parameters.end())
        values.push_back(value->first + " is " + value->second);
    });
    SwitchedOff& off = found_.emplace_back(SwitchedOff{{}, condition.span, list_briefly(values)});
    off.rule.head.relation = relation;
    off.rule.head.arguments = std::move(arguments);
    off.rule.head.span = head.span;
  }

  const gdl::Program& program_;
  gdl::Program scratch_;
  gdl::Diagnostics ignored_;
  gdl::infix::Text text_;
  gdl::infix::Names names_;
  gdl::infix::Context context_;
  std::vector<SwitchedOff> found_;
};

}  // namespace

std::vector<SwitchedOff> switched_off_rules(const gdl::Program& program) {
  return program.infix ? SwitchedOffFinder(program).run() : std::vector<SwitchedOff>();
}

}  // namespace ludex::explain
