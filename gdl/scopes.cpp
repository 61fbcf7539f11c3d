#include "gdl/scopes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "gdl/analysis/lookahead.h"

namespace ludex::gdl {
namespace {

using Kind = Formula::Kind;
using Parts = std::vector<const Formula*>;

void insert_variables(const std::vector<Pattern>& patterns, VariableSet& variables) {
  for (const Variable variable : variables_of(patterns)) variables.insert(variable);
}

bool all_in(const std::vector<Variable>& variables, const VariableSet& set) {
  return std::ranges::all_of(variables, [&](Variable variable) { return set.contains(variable); });
}

bool has_scope(const Formula& formula) {
  return formula.is_scope() || std::ranges::any_of(formula.parts, has_scope);
}

bool is_after(const Formula& formula) {
  return formula.is_scope() && formula.literal.kind == Literal::Kind::holds;
}

bool has_after(const Formula& formula) {
  return is_after(formula) || std::ranges::any_of(formula.parts, has_after);
}

// The variables that the formula shares with its surroundings; `inside_scopes` adds those of its scopes.
void collect(const Formula& formula, bool inside_scopes, VariableSet& variables) {
  const Literal& literal = formula.literal;
  if (literal.result) insert_variables({*literal.result}, variables);
  if (is_after(formula)) insert_variables(literal.arguments, variables);
  if (formula.is_scope() && !inside_scopes) return;
  if (formula.kind == Kind::literal && literal.is_aggregate()) {
    variables.insert(literal.needs.begin(), literal.needs.end());
    return;
  }
  insert_variables(literal.arguments, variables);
  if (literal.value) insert_variables({*literal.value}, variables);
  for (const Formula& part : formula.parts) collect(part, inside_scopes, variables);
}

void mark_borrowed(Formula& formula) {
  formula.literal.borrowed = true;
  for (Formula& part : formula.parts) mark_borrowed(part);
}

Parts addresses_of(const std::vector<Formula>& parts) {
  Parts addresses;
  for (const Formula& part : parts) addresses.push_back(&part);
  return addresses;
}

void bind_formula(const Formula& formula, VariableSet& bound);

void bind_all(const Parts& parts, VariableSet& bound) {
  for (std::size_t before = ~std::size_t{0}; before != bound.size();) {
    before = bound.size();
    for (const Formula* part : parts) bind_formula(*part, bound);
  }
}

void bind_literal(const Literal& literal, VariableSet& bound) {
  if (literal.kind == Literal::Kind::same) {
    const bool one_side_known = all_in(variables_of({literal.arguments[0]}), bound) ||
                                all_in(variables_of({literal.arguments[1]}), bound);
    if (one_side_known) insert_variables(literal.arguments, bound);
  } else if (literal.kind == Literal::Kind::holds) {
    insert_variables(literal.arguments, bound);
  } else if (literal.result &&
             all_in(literal.is_aggregate() ? literal.needs : variables_of(literal.arguments), bound)) {
    insert_variables({*literal.result}, bound);
  }
}

// An "or" binds what all its branches bind, and only once each of them is safe.
void bind_alternatives(const Formula& formula, VariableSet& bound) {
  std::optional<VariableSet> common;
  for (const Formula& branch : formula.parts) {
    VariableSet in_branch = bound;
    bind_formula(branch, in_branch);
    VariableSet used;
    collect(branch, false, used);
    if (!std::ranges::includes(in_branch, used)) return;
    if (common) std::erase_if(in_branch, [&](Variable variable) { return !common->contains(variable); });
    common = std::move(in_branch);
  }
  if (common) bound = std::move(*common);
}

void bind_formula(const Formula& formula, VariableSet& bound) {
  if (formula.kind == Kind::all_of) return bind_all(addresses_of(formula.parts), bound);
  if (formula.kind == Kind::any_of) return bind_alternatives(formula, bound);
  if (formula.kind == Kind::literal) return bind_literal(formula.literal, bound);
  if (is_after(formula) && all_in(variables_of(formula.literal.arguments), bound))
    bind_formula(formula.parts.front(), bound);
  if (formula.literal.result) insert_variables({*formula.literal.result}, bound);
}

// Whether a formula without scopes needs no more than these variables.
bool is_safe(const Formula& formula, VariableSet bound) {
  if (formula.kind == Kind::literal) {
    VariableSet used;
    collect(formula, false, used);
    return std::ranges::includes(bound, used);
  }
  if (formula.kind == Kind::all_of) bind_formula(formula, bound);
  return std::ranges::all_of(formula.parts, [&](const Formula& part) { return is_safe(part, bound); });
}

// Scopes are resolved from the lowest up, since each can lean only on those before it. A total's result may
// be what a negation needs, and the more conditions an `after` has beside it, the fewer moves it must try.
int turn_of(const Formula& part, bool beside_an_after) {
  if (is_after(part)) return 2;
  if (part.is_scope() && part.literal.is_aggregate()) return 0;
  if (has_after(part)) return 4;
  if (!part.is_scope()) return 0;
  return beside_an_after && part.parts.front().parts.size() == 1 ? 1 : 3;
}

class ScopeExpander {
 public:
  ScopeExpander(const Rule& rule, Program& program, Diagnostics& diagnostics)
      : rule_(rule), program_(program), diagnostics_(diagnostics) {}

  std::vector<Rule> expand(Formula body) {
    VariableSet visible;
    insert_variables(rule_.head.arguments, visible);
    resolve_within(body, visible, {});
    add(rule_, std::move(body));
    return std::move(rules_);
  }

 private:
  void add(const Rule& rule, Formula body) {
    for (Rule& plain : expand_alternatives(rule, std::move(body), program_, diagnostics_))
      rules_.push_back(std::move(plain));
  }

  [[nodiscard]] bool is_named(Variable variable) const {
    return !rule_.variable_names[variable].empty() && rule_.variable_names[variable] != "_";
  }

  // `around` are the conditions that hold wherever this conjunction is asked.
  void resolve_within(Formula& conjunction, VariableSet visible, Parts around) {
    collect(conjunction, false, visible);
    for (const Formula& part : conjunction.parts) around.push_back(&part);
    std::vector<Formula*> waiting;
    for (Formula& part : conjunction.parts) {
      if (has_scope(part)) waiting.push_back(&part);
    }
    const bool beside_an_after = has_after(conjunction);
    std::ranges::stable_sort(waiting, {},
                             [&](const Formula* part) { return turn_of(*part, beside_an_after); });
    for (Formula* part : waiting) {
      Parts others = around;
      std::erase(others, part);
      if (is_after(*part)) {
        resolve_after(*part, visible, others);
      } else if (part->is_scope()) {
        resolve(*part, visible, others);
      } else {
        for (Formula& branch : part->parts) resolve_within(branch, visible, others);
      }
    }
  }

  void add_helper(const Literal& head, Formula body) {
    Rule helper = rule_;
    helper.head = head;
    helper.generated = true;
    add(helper, std::move(body));
  }

  // The conditions around it are about this state, so they reach the inner ones only through `posed`.
  void resolve_after(Formula& scope, const VariableSet& visible, Parts around) {
    std::erase_if(around, [](const Formula* part) { return has_scope(*part); });
    VariableSet bound;
    bind_all(around, bound);
    Formula beside;
    for (const Formula* part : around) {
      if (is_safe(*part, bound)) mark_borrowed(beside.parts.emplace_back(*part));
    }

    Formula inner = std::move(scope.parts.front());
    VariableSet shared;
    collect(inner, true, shared);
    std::erase_if(shared, [&](Variable variable) { return !visible.contains(variable); });
    for (const Variable variable : variables_of(scope.literal.arguments)) shared.erase(variable);
    Literal posed = scope.literal;
    std::vector<Pattern> outputs;
    for (const Variable variable : shared) {
      (bound.contains(variable) ? posed.arguments : outputs)
          .push_back(Pattern::of_variable(variable, span_of(variable, inner, posed.span)));
    }
    Literal answer = posed;
    answer.arguments.insert(answer.arguments.end(), outputs.begin(), outputs.end());
    const Lookahead ahead = add_lookahead(program_, posed.arguments.size(), answer.arguments.size());
    posed.relation = ahead.posed;
    answer.relation = ahead.answer;
    add_helper(posed, std::move(beside));

    posed.span = {};
    posed.borrowed = true;
    inner.parts.insert(inner.parts.begin(), {Kind::literal, posed, {}});
    insert_variables(posed.arguments, shared);
    resolve_within(inner, shared, {});
    add_helper(answer, std::move(inner));
    scope = {Kind::literal, std::move(answer), {}};
  }

  void resolve(Formula& scope, const VariableSet& visible, const Parts& around) {
    Literal literal = scope.literal;
    Formula inner = std::move(scope.parts.front());
    VariableSet used;
    collect(inner, true, used);
    VariableSet own_terms;
    insert_variables(literal.arguments, own_terms);
    if (literal.value) insert_variables({*literal.value}, own_terms);
    used.insert(own_terms.begin(), own_terms.end());

    VariableSet outer = used;
    std::erase_if(outer, [&](Variable variable) {
      return !visible.contains(variable) && (scope.kind != Kind::open_scope || !is_named(variable));
    });
    VariableSet visible_inside = outer;
    visible_inside.insert(own_terms.begin(), own_terms.end());
    resolve_within(inner, visible_inside, around);

    if (literal.kind != Literal::Kind::fails || outer != used || !negate_in_place(inner, literal)) {
      define_helper(literal, std::move(inner), outer, around);
    }
    scope = {Kind::literal, std::move(literal), {}};
  }

  static bool negate_in_place(const Formula& inner, Literal& negation) {
    if (inner.parts.size() != 1 || inner.parts[0].kind != Kind::literal) return false;
    const Literal& only = inner.parts[0].literal;
    if (only.kind != Literal::Kind::holds && only.kind != Literal::Kind::same) return false;
    negation.kind = only.kind == Literal::Kind::holds ? Literal::Kind::fails : Literal::Kind::distinct;
    negation.relation = only.relation;
    negation.arguments = only.arguments;
    return true;
  }

  // Makes `literal` refer to a new relation, whose tuples are the outer variables and then the cases to
  // total.
  void define_helper(Literal& literal, Formula inner, const VariableSet& outer, const Parts& around) {
    const std::vector<Pattern> listed = std::exchange(literal.arguments, {});
    VariableSet columns = outer;
    insert_variables(listed, columns);
    if (literal.value) insert_variables({*literal.value}, columns);
    if (literal.kind == Literal::Kind::sum || (literal.kind == Literal::Kind::count && listed.empty())) {
      VariableSet cases = outer;
      bind_formula(inner, cases);
      std::erase_if(cases, [&](Variable variable) { return rule_.variable_names[variable].empty(); });
      columns.merge(cases);
    }
    for (const Variable variable : columns)
      literal.arguments.push_back(Pattern::of_variable(variable, span_of(variable, inner, literal.span)));
    literal.needs.assign(outer.begin(), outer.end());
    literal.relation = program_.add_relation(literal.is_aggregate() ? "total" : "not", columns.size());

    const Parts borrowed = binders_for(inner, outer, around);
    for (auto part = borrowed.rbegin(); part != borrowed.rend(); ++part)
      mark_borrowed(*inner.parts.insert(inner.parts.begin(), **part));
    add_helper({Literal::Kind::holds, literal.relation, literal.arguments, {}, {}, literal.span, {}, {}},
               std::move(inner));
  }

  // Where the author wrote the variable, for a message about it.
  static Span span_of(Variable variable, const Formula& formula, Span otherwise) {
    for (const Pattern& argument : formula.literal.arguments) {
      for_each_variable(
          argument, [&](const Pattern& use) { otherwise = use.variable == variable ? use.span : otherwise; });
    }
    for (const Formula& part : formula.parts) otherwise = span_of(variable, part, otherwise);
    return otherwise;
  }

  // A smallest set of the conditions around that, with `inner`, binds all the outer variables.
  [[nodiscard]] Parts binders_for(const Formula& inner, const VariableSet& outer, Parts parts) const {
    const auto suffice = [&](Parts some) {
      some.push_back(&inner);
      VariableSet bound;
      bind_all(some, bound);
      return std::ranges::includes(bound, outer);
    };
    std::erase_if(parts, [](const Formula* part) { return has_scope(*part); });
    if (suffice({}) || !suffice(parts)) return {};
    // Borrowing the rule's own relation would make a cycle through negation, and a move or fact costs gates.
    const auto reluctance = [&](const Formula* part) {
      const RelationId relation = part->literal.reads_relation() ? part->literal.relation : keyword::role;
      return relation == rule_.head.relation                             ? 2
             : relation == keyword::is_true || relation == keyword::does ? 1
                                                                         : 0;
    };
    for (int level = 2; level >= 0; --level) {
      for (std::size_t index = parts.size(); index-- > 0;) {
        if (reluctance(parts[index]) < level) continue;
        Parts fewer = parts;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
        if (suffice(fewer)) parts = std::move(fewer);
      }
    }
    return parts;
  }

  const Rule& rule_;
  Program& program_;
  Diagnostics& diagnostics_;
  std::vector<Rule> rules_;
};

}  // namespace

VariableSet bound_by(const Formula& formula) {
  VariableSet bound;
  bind_formula(formula, bound);
  return bound;
}

std::vector<Rule> expand_scopes(const Rule& rule, Formula body, Program& program, Diagnostics& diagnostics) {
  return ScopeExpander(rule, program, diagnostics).expand(std::move(body));
}

}  // namespace ludex::gdl
