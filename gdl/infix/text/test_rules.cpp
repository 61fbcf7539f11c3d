#include "gdl/infix/text/test_rules.h"

#include <algorithm>

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

std::string relation_name_for(const Syntax& part) { return fmt::format("$test_{}", part.span.offset); }

bool is_assignment(const Syntax& change) { return change.is_binary("=") || change.is_binary(":="); }

bool sets_a_parameter(const Syntax& change, const Program& program) {
  return is_assignment(change) && change.items[0].kind == Kind::name &&
         program.parameters.contains(change.items[0].text);
}

class TestLowering {
 public:
  explicit TestLowering(Context& context) : context_(context), names_(context.names) {}

  void lower_given(const Syntax& change) {
    if (sets_a_parameter(change, context_.program)) return;
    const bool removes = change.kind == Kind::negation;
    const Syntax& atom = removes || is_assignment(change) ? change.items.front() : change;
    const StateVariable* variable = names_.variable(atom);
    const bool lacks_value = variable != nullptr && variable->has_value;
    if (!atom.is_atom() || (is_assignment(change) ? !lacks_value : lacks_value && !removes)) {
      return context_.diagnostics.error(change.span,
                                        "given takes var = value, a fact of the state, or ~fact{}",
                                        atom.is_atom() ? names_.hint(atom) : "");
    }
    if (context_.program.persistent && !names_.is_fluent(atom)) {
      return context_.diagnostics.error(atom.span, "{} is not part of the state, so it cannot be given{}",
                                        context_.quote(atom), names_.hint(atom));
    }

    RuleBuilder rule(context_, change.span);
    std::vector<Pattern> fact = rule.terms(atom.items);
    if (lacks_value) fact.push_back(is_assignment(change) ? rule.term(change.items[2]) : rule.fresh());
    std::vector<Pattern> old = fact;
    const bool replaces = !removes && (lacks_value || names_.variable_with_value(atom) != nullptr);
    if (replaces) old.back() = rule.fresh();
    const auto whole = [&](const std::vector<Pattern>& columns) {
      return make_compound(names_.symbol(atom.text, atom.span), columns, atom.span, *context_.program.terms);
    };
    const RelationId changes = relation_for(change, 2);
    RuleBuilder existing = rule;
    existing.holds(keyword::is_true, {whole(old)}, atom.span);
    if (removes || replaces)
      existing.emit(changes, {Pattern::of_term(integer_term(0)), whole(old)}, change.span);
    // Blanks stand for the cases that have a value.
    RuleBuilder& adding = replaces && !rule.is_bound(whole(fact)) ? existing : rule;
    if (!removes) adding.emit(changes, {Pattern::of_term(integer_term(1)), whole(fact)}, change.span);
  }

  void lower_move(const Syntax& move) {
    RuleBuilder rule(context_, move.span);
    const Pattern pattern = move.is_atom() ? rule.structure(move) : rule.term(move);
    if (!rule.is_bound(pattern)) rule.holds(keyword::legal, {rule.fresh(), pattern}, move.span);
    rule.emit(relation_for(move, 1), {pattern}, move.span);
  }

  void lower_expectation(const Syntax& condition, Span line) {
    RuleBuilder rule(context_, line);
    rule.condition(condition);
    rule.emit(relation_for(condition, 0), {}, line);
  }

 private:
  RelationId relation_for(const Syntax& part, std::size_t arity) {
    return context_.program.relation_named(relation_name_for(part), arity);
  }

  Context& context_;
  Names& names_;
};

class TestReader {
 public:
  explicit TestReader(const Program& program) : program_(program) {
    for (RelationId id = 0; id < program.relations.size(); ++id) {
      if (!program.relations[id].helper) relations_.emplace(program.relations[id].name, id);
    }
  }

  [[nodiscard]] RuleTest read(const Syntax& block) const {
    const std::string& title = block.items.front().text;
    RuleTest test{title.substr(1, title.size() - 2), block.span, {}, {}};
    for (const Syntax& line : std::span(block.items).subspan(1)) {
      test.span.length = line.span.offset + line.span.length - block.span.offset;
      for (const Syntax& item : line.items) {
        if (line.kind == Kind::given) add_changes(item, test);
        if (line.kind == Kind::play) add(TestAction::Kind::play, item.span, conjuncts_of(item), test);
        if (line.kind == Kind::expect) add(TestAction::Kind::expect, item.span, {&item}, test);
      }
    }
    return test;
  }

 private:
  void add_changes(const Syntax& changes, RuleTest& test) const {
    for (const Syntax* change : conjuncts_of(changes)) {
      if (sets_a_parameter(*change, program_)) {
        test.parameters[change->items[0].text] = program_.source->text(change->items[2].span);
      } else {
        add(TestAction::Kind::given, change->span, {change}, test);
      }
    }
  }

  void add(TestAction::Kind kind, Span span, const std::vector<const Syntax*>& parts, RuleTest& test) const {
    TestAction& action = test.actions.emplace_back(TestAction{kind, span, {}});
    for (const Syntax* part : parts)
      action.parts.push_back({part->span, relations_.at(relation_name_for(*part))});
  }

  const Program& program_;
  std::map<std::string, RelationId> relations_;
};

}  // namespace

void lower_test(const Syntax& test, Context& context) {
  TestLowering lowering(context);
  bool has_begun = false;
  for (const Syntax& line : std::span(test.items).subspan(1)) {
    if (line.kind == Kind::given && has_begun)
      context.diagnostics.error(line.span, "given sets up the start, so it must come before play and expect");
    has_begun |= line.kind != Kind::given;
    for (const Syntax& item : line.items) {
      if (line.kind == Kind::expect) lowering.lower_expectation(item, line.span);
      for (const Syntax* part : conjuncts_of(item)) {
        if (line.kind == Kind::given) lowering.lower_given(*part);
        if (line.kind == Kind::play) lowering.lower_move(*part);
      }
    }
  }
  if (!has_begun && context.names_are_complete)
    context.diagnostics.warning(test.span, "this test plays nothing and expects nothing");
}

std::vector<RuleTest> tests_of(const Program& program) {
  std::vector<RuleTest> tests;
  if (!program.infix) return tests;
  Diagnostics reported_already;
  const Span all{0, static_cast<std::uint32_t>(program.source->text().size())};
  const TestReader reader(program);
  for (const Syntax& sentence : parse(*program.source, all, reported_already).sentences) {
    if (sentence.kind == Kind::test) tests.push_back(reader.read(sentence));
  }
  return tests;
}

}  // namespace ludex::gdl::infix
