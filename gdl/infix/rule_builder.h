#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/formula.h"
#include "gdl/infix/names.h"

namespace ludex::gdl::infix {

class StepScheduler;

// What all the sentences of a file are lowered with.
struct Context {
  Program& program;
  Names& names;
  Diagnostics& diagnostics;
  bool names_are_complete = true;
  RelationId players = 0;  // the roles but random
  std::size_t literals = 0;
  std::map<std::vector<Term>, RelationId> constant_sets;
  std::map<Signature, RelationId> calls;
  StepScheduler* scheduler = nullptr;

  [[nodiscard]] std::string quote(const Syntax& syntax) const { return program.source->quote(syntax.span); }
  [[nodiscard]] Pattern line_of(Span span) const {
    return Pattern::of_place(program.source->line_number(span));
  }
  [[nodiscard]] Pattern compound(std::string_view functor, std::vector<Pattern> arguments) const {
    return make_compound(program.terms->symbol(functor), std::move(arguments), {}, *program.terms);
  }
};

// Lowers the terms and conditions of one rule. Copy it to make several rules that start alike.
class RuleBuilder {
 public:
  RuleBuilder(Context& context, Span sentence) : context_(&context), sentence_(sentence) {}

  // A term that must be worked out, such as pot + 1, adds conditions and gives a variable for its result.
  Pattern term(const Syntax& syntax);
  std::vector<Pattern> terms(const std::vector<Syntax>& syntax);
  Pattern number(const Syntax& syntax);
  // name(arguments) as it stands, even if that is the name of a variable or function.
  Pattern structure(const Syntax& atom);

  void condition(const Syntax& syntax);
  // `domain` is a range, a set, the name of a relation with one argument, or `any`.
  void member(const Pattern& element, const Syntax& domain);
  void add(Literal::Kind kind, RelationId relation, std::vector<Pattern> arguments, Span span);
  void holds(RelationId relation, std::vector<Pattern> arguments, Span span) {
    add(Literal::Kind::holds, relation, std::move(arguments), span);
  }
  void add(Literal literal);
  // What `build` adds must have no solution.
  template <class Build>
  void none(Span span, const Build& build) {
    Literal negation;
    negation.kind = Literal::Kind::fails;
    negation.span = span;
    add_scope(std::move(negation), nested(build), false);
  }

  Pattern fresh(Span span = {});
  std::vector<Pattern> fresh(std::size_t count, Span span);
  // The role that acts. Unless the caller binds it, it is bound to `$acts` when first mentioned.
  Pattern mover();
  Pattern bind_mover();
  // Makes a name stand for a pattern in this rule.
  void alias(const std::string& name, Pattern pattern) { aliases_[name] = std::move(pattern); }
  // Sets and constant ranges become one rule for each member, so that a head like role(1..4) gives plain
  // facts.
  void spell_out_choices() { spell_out_ = true; }
  void mark_generated() { generated_ = true; }

  [[nodiscard]] bool is_bound(const Pattern& pattern) const;
  // The author's variables that have a value in every solution, and the mover if it was mentioned.
  [[nodiscard]] std::vector<std::pair<std::string, Pattern>> named_variables() const;
  // Moves the body into a helper relation, keeping the variables that `later` mentions, so that several rules
  // can share its work.
  void share_body(const Syntax& later, const std::string& name, Span span);

  void emit(RelationId relation, std::vector<Pattern> arguments, Span span);

 private:
  template <class Build>
  Formula nested(const Build& build) {
    Formula inner;
    std::swap(inner, body_);
    build();
    std::swap(inner, body_);
    return inner;
  }
  [[nodiscard]] Formula whole_body() const;
  void add_scope(Literal literal, Formula inner, bool only_blanks_are_local);
  Pattern error(const Syntax& syntax, const std::string& cause);

  // In terms.cpp.
  Pattern variable(const Syntax& syntax);
  Pattern atom_as_term(const Syntax& atom);
  Pattern parameter(const std::string& name);
  std::optional<Pattern> numeric_function(const Syntax& atom);
  Pattern arithmetic(const Syntax& syntax);
  Pattern calculate(Literal::Kind operation, Pattern a, Pattern b, Span span);
  Pattern aggregate(const Syntax& syntax);
  Pattern aggregate(Literal::Kind kind, std::span<const Syntax> listed, const Syntax& condition, Span span);
  void member_of_set(const Pattern& element, const Syntax& set);
  void member_of_range(const Pattern& element, const Syntax& range);
  void equate(Pattern a, Pattern b, Span span) {
    add(Literal::Kind::same, 0, {std::move(a), std::move(b)}, span);
  }
  void one_of(const Pattern& element, const std::vector<Pattern>& choices, Span span);

  // In conditions.cpp.
  void atom_as_condition(const Syntax& atom, std::vector<Pattern> arguments);
  bool built_in_condition(const Syntax& atom);
  void after(const Syntax& atom);
  // Whose move a condition is about: the mover's, or inside an `after`, that of whoever acts then.
  Pattern actor(Span span);
  bool epilog_condition(const Syntax& atom);
  void negation(const Syntax& syntax);
  void disjunction(const Syntax& syntax);
  void comparison(const Syntax& syntax);
  void compare(std::string_view symbol, Pattern a, Pattern b, Span span);
  void never() { body_.parts.push_back({Formula::Kind::any_of, {}, {}}); }

  Context* context_;
  Span sentence_;
  Formula body_;
  std::vector<std::string> variable_names_;
  std::map<std::string, Pattern> aliases_;
  std::optional<Pattern> mover_;
  bool mover_is_bound_ = false;
  std::size_t literals_ = 0;
  bool in_arithmetic_ = false;
  bool in_after_ = false;
  bool spell_out_ = false;
  bool generated_ = false;
  bool malformed_ = false;
};

}  // namespace ludex::gdl::infix
