#include "gdl/infix/rule_builder.h"

#include <algorithm>

#include "base/limits.h"
#include "gdl/equalities.h"
#include "gdl/scopes.h"

namespace ludex::gdl::infix {
namespace {

void check_rule_size(std::size_t parts) {
  if (parts <= limits::literals_per_infix_rule) return;
  throw LimitError(fmt::format("this rule has more than the limit of {} conditions and steps of calculation",
                               limits::literals_per_infix_rule));
}

}  // namespace

void RuleBuilder::add(Literal literal) {
  ++literals_;
  body_.parts.push_back({Formula::Kind::literal, std::move(literal), {}});
}

void RuleBuilder::add(Literal::Kind kind, RelationId relation, std::vector<Pattern> arguments, Span span) {
  Literal literal;
  literal.kind = kind;
  literal.relation = relation;
  literal.arguments = std::move(arguments);
  literal.span = span;
  add(std::move(literal));
}

void RuleBuilder::add_scope(Literal literal, Formula inner, bool only_blanks_are_local) {
  ++literals_;
  const auto kind = only_blanks_are_local ? Formula::Kind::open_scope : Formula::Kind::scope;
  body_.parts.push_back({kind, std::move(literal), {std::move(inner)}});
}

Pattern RuleBuilder::error(const Syntax& syntax, const std::string& cause) {
  context_->diagnostics.add(Severity::error, syntax.span, cause);
  malformed_ = true;
  return fresh(syntax.span);
}

Pattern RuleBuilder::fresh(Span span) {
  variable_names_.emplace_back();
  check_rule_size(variable_names_.size());
  return Pattern::of_variable(static_cast<Variable>(variable_names_.size() - 1), span);
}

std::vector<Pattern> RuleBuilder::fresh(std::size_t count, Span span) {
  std::vector<Pattern> variables;
  while (variables.size() < count) variables.push_back(fresh(span));
  return variables;
}

Pattern RuleBuilder::mover() {
  if (!mover_) {
    mover_ = fresh(sentence_);
    variable_names_.back() = "mover";
  }
  return *mover_;
}

Pattern RuleBuilder::bind_mover() {
  mover_is_bound_ = true;
  return mover();
}

bool RuleBuilder::is_bound(const Pattern& pattern) const {
  check_rule_size(literals_);
  const VariableSet bound = bound_by(body_);
  return std::ranges::all_of(variables_of({pattern}),
                             [&](Variable variable) { return bound.contains(variable); });
}

std::vector<std::pair<std::string, Pattern>> RuleBuilder::named_variables() const {
  const VariableSet bound = bound_by(whole_body());
  std::vector<std::pair<std::string, Pattern>> named;
  for (const Variable variable : bound) {
    const std::string& name = variable_names_[variable];
    if (!name.empty() && name != "_") named.emplace_back(name, Pattern::of_variable(variable, sentence_));
  }
  return named;
}

Formula RuleBuilder::whole_body() const {
  Formula body = body_;
  if (mover_ && !mover_is_bound_) {
    const Literal acts{Literal::Kind::holds, keyword::acts, {*mover_}, {}, {}, sentence_, {}, {}};
    body.parts.insert(body.parts.begin(), {Formula::Kind::literal, acts, {}});
  }
  return body;
}

void RuleBuilder::share_body(const Syntax& later, const std::string& name, Span span) {
  std::set<std::string> mentioned;
  for_each_node(later, [&](const Syntax& node) { mentioned.insert(node.text); });
  mentioned.erase("");
  mentioned.erase("_");
  const VariableSet bound = bound_by(body_);
  std::vector<Pattern> kept;
  for (Variable variable = 0; variable < variable_names_.size(); ++variable) {
    const bool is_mover = mover_ && mover_->variable == variable;
    if ((is_mover || bound.contains(variable)) && mentioned.contains(variable_names_[variable])) {
      kept.push_back(Pattern::of_variable(variable, span));
    }
  }
  const RelationId shared = context_->program.add_relation(name, kept.size());
  emit(shared, kept, span);
  body_ = {};
  mover_is_bound_ = mover_.has_value() && mentioned.contains("mover");
  if (!mover_is_bound_) mover_.reset();
  holds(shared, std::move(kept), span);
}

void RuleBuilder::emit(RelationId relation, std::vector<Pattern> arguments, Span span) {
  if (malformed_) {
    context_->names_are_complete = false;
    return;
  }
  check_rule_size(literals_);
  Rule rule;
  rule.head.relation = relation;
  rule.head.arguments = std::move(arguments);
  rule.head.span = span;
  rule.variable_count = static_cast<std::uint32_t>(variable_names_.size());
  rule.variable_names = variable_names_;
  rule.span = sentence_;
  rule.generated = generated_;

  Program& program = context_->program;
  for (Rule& plain : expand_scopes(rule, whole_body(), program, context_->diagnostics)) {
    context_->literals += plain.body.size() + 1;
    if (resolve_equalities(plain, *program.terms)) program.rules.push_back(std::move(plain));
  }
  check_program_size(context_->literals);
}

}  // namespace ludex::gdl::infix
