#include "authoring/explain/explainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "authoring/explain/attempt.h"
#include "authoring/explain/proofs.h"
#include "authoring/explain/remarks.h"
#include "authoring/explain/switched_off.h"
#include "authoring/explain/whole_conditions.h"
#include "authoring/explain/wording.h"
#include "gdl/analysis/lookahead.h"
#include "interpreter/faults.h"

namespace ludex::explain {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::Pattern;
using gdl::Rule;
using gdl::Span;
using Kind = Explanation::Kind;

// Below the top, a failure shows only so many of the rules that could have prevented it.
constexpr std::size_t most_inner_rules = 6;
// A failure branches at every level, so a great depth needs a bound of its own.
constexpr std::size_t most_attempts = 5000;

bool same_place(Span a, Span b) { return a.offset == b.offset && a.length == b.length; }
bool within(Span inner, Span outer) {
  return inner.length > 0 && inner.offset >= outer.offset &&
         inner.offset + inner.length <= outer.offset + outer.length;
}

// A rule with none of the author's conditions, such as the one that keeps a fact or applies an assignment.
bool is_plumbing(const Rule& rule) {
  return rule.generated && (rule.span.length == 0 || same_place(rule.head.span, rule.span));
}

bool is_stored(gdl::RelationId relation) { return relation == keyword::is_true || relation == keyword::does; }

Explanation make_node(Kind kind, bool holds, Span span = {}, std::string remark = "") {
  return {kind, holds, span, {}, {}, {}, std::move(remark), {}};
}

bool alike(const Explanation& a, const Explanation& b) {
  return a.kind == b.kind && a.holds == b.holds && same_place(a.span, b.span) && a.values == b.values &&
         a.remark == b.remark && std::ranges::equal(a.because, b.because, alike);
}

void add_value(Explanation& node, std::pair<std::string, Term> value) {
  if (std::ranges::count(node.values, value) == 0) node.values.push_back(std::move(value));
}

void add_child(Explanation& parent, Explanation child) {
  if (std::ranges::none_of(parent.because, [&](const Explanation& other) { return alike(child, other); }))
    parent.because.push_back(std::move(child));
}

void absorb(Explanation& parent, Explanation part) {
  for (auto& value : part.values) add_value(parent, std::move(value));
  for (Explanation& child : part.because) add_child(parent, std::move(child));
}

class Explainer {
 public:
  Explainer(GoalSolver& solver, const Depths& depths)
      : depths_(depths), solver_(solver), program_(solver.program()), proofs_(solver) {}

  // Adds to `node` why the atom holds, or why not.
  void add_reasons(Explanation& node, const Atom& atom, std::size_t depth) {
    if (is_stored(atom.relation)) return;
    const std::vector<Tuple> found = solver_.tuples(atom);
    if (!found.empty()) return add_proof(node, atom.relation, found.front(), depth);
    // An internal relation is no level of its own: only its conditions say what failed.
    if (depth == 0 && !is_internal(atom.relation, program_)) return;
    add_failures(node, atom, depth);
    if (node.because.empty() && !is_internal(atom.relation, program_))
      node.because.push_back(make_node(Kind::remark, false, {}, lack_of_rules(atom.relation)));
  }

 private:
  [[nodiscard]] std::string line_of(Span span) const { return faults::name_of_line(span, *program_.source); }

  [[nodiscard]] std::string lack_of_rules(gdl::RelationId id) const {
    const gdl::Relation& relation = program_.relations[id];
    if (id == keyword::added || id == keyword::deleted) return "no effect fits it";
    if (relation.rules.empty()) return fmt::format("{} is never defined", relation.name);
    const Span first = program_.rules[relation.rules.front()].span;
    return fmt::format("no rule or fact for {} fits it{}", relation.name,
                       first.length == 0 ? "" : "; the first is on " + line_of(first));
  }

  // Whether the rule only spells out the condition that calls it, as for an "or" or a phase's header.
  [[nodiscard]] bool spells_out(const Rule& rule, const Explanation& caller) const {
    return is_internal(rule.head.relation, program_) && caller.kind == Kind::condition &&
           (rule.generated || same_place(rule.head.span, caller.span) || same_place(rule.span, caller.span));
  }

  void add_proof(Explanation& node, gdl::RelationId relation, const Tuple& tuple, std::size_t depth) {
    const Instance& instance = proofs_.of(relation, tuple);
    const Rule& rule = *instance.rule;
    if (is_plumbing(rule)) return add_proof_beneath(node, instance, depth);
    Attempt whole{{}, nullptr, instance.bindings};
    for (const Literal& literal : rule.body) whole.met.push_back(&literal);
    if (spells_out(rule, node)) return absorb(node, rule_node(rule, whole, depth));

    const auto conclude = [&](const std::string& words) {
      node.remark += (node.remark.empty() ? "" : ", ") + words;
    };
    if (rule.span.length == 0) {
      node.because.push_back(make_node(Kind::remark, true, {}, "it is in the file given by --state"));
    } else if (rule.body.empty() && node.kind == Kind::condition) {
      conclude("by the fact on " + line_of(rule.span));
    } else if (shown_.contains({relation, tuple})) {
      conclude("as shown above");
    } else if (depth == 0) {
      conclude("by the rule on " + line_of(rule.span));
    } else {
      shown_.emplace(relation, tuple);
      add_child(node, rule_node(rule, whole, depth - 1));
    }
  }

  void add_proof_beneath(Explanation& node, const Instance& instance, std::size_t depth) {
    const Rule& rule = *instance.rule;
    const std::size_t before = node.because.size();
    for (const Literal& literal : rule.body) {
      const bool checks_domain = within(literal.span, rule.span) && !same_place(literal.span, rule.span);
      if (!literal.reads_relation() || literal.kind == Literal::Kind::fails || checks_domain) continue;
      if (gdl::binds_the_supposed_move(literal)) continue;
      for (const Tuple& tuple : solver_.tuples(Atom::of(literal, instance.bindings, solver_.terms()))) {
        if (program_.relations[literal.relation].helper || literal.relation == keyword::init) {
          add_proof(node, literal.relation, tuple, depth);
        } else if (literal.relation != keyword::role &&
                   (literal.relation != keyword::is_true || rule.span.length == 0)) {
          add_child(node, unwritten_condition(Atom::of(literal.relation, tuple), true, depth));
        }
      }
    }
    // A declaration gives a variable its first value.
    if (node.because.size() == before && rule.span.length > 0 && !is_internal(rule.head.relation, program_)) {
      node.because.push_back(make_node(Kind::rule, true, rule.span));
      node.because.back().words = words_at(rule.span, program_);
    }
  }

  Explanation unwritten_condition(const Atom& atom, bool holds, std::size_t depth) {
    Explanation node = make_node(Kind::condition, holds, {}, remark_on(atom, holds, solver_));
    node.atom = atom;
    add_reasons(node, atom, depth);
    return node;
  }

  void add_failures(Explanation& node, const Atom& atom, std::size_t depth) {
    const bool is_top = node.kind != Kind::condition;
    std::size_t left_out = 0;
    for (const std::size_t index : program_.relations[atom.relation].rules) {
      const Rule& rule = program_.rules[index];
      const std::optional<Bindings> given = match_head(rule, atom, solver_.terms());
      if (!given || (depth == 0 && !is_plumbing(rule) && !spells_out(rule, node))) continue;
      if (!is_top && (node.because.size() >= most_inner_rules || ++attempts_ > most_attempts)) {
        ++left_out;
        continue;
      }
      const Attempt tried = attempt(rule, *given, solver_);
      if (is_plumbing(rule)) {
        add_failure_beneath(node, rule, tried, depth);
      } else if (spells_out(rule, node)) {
        absorb(node, rule_node(rule, tried, depth));
      } else {
        Explanation child = rule_node(rule, tried, tried.failed != nullptr ? depth - 1 : 0);
        if (tried.failed == nullptr) child.remark = "it gives only other values";
        child.holds = false;
        add_child(node, std::move(child));
      }
    }
    add_switched_off(node, atom);
    if (left_out > 0)
      node.because.push_back(
          make_node(Kind::remark, false, {}, "and " + counted(left_out, "more rule", "more rules")));
  }

  void add_switched_off(Explanation& node, const Atom& atom) {
    if (!switched_off_) switched_off_ = switched_off_rules(program_);
    for (const auto& [rule, condition, remark] : *switched_off_) {
      if (rule.head.relation != atom.relation || !match_head(rule, atom, solver_.terms())) continue;
      Explanation child = make_node(Kind::rule, false, rule.head.span);
      child.words = words_at(rule.head.span, program_);
      child.because.push_back(make_node(Kind::condition, false, condition, remark));
      child.because.back().words = words_at(condition, program_);
      add_child(node, std::move(child));
    }
  }

  void add_failure_beneath(Explanation& node, const Rule& rule, const Attempt& tried, std::size_t depth) {
    if (tried.failed == nullptr) return;
    const Literal& literal = *tried.failed;
    const bool negated = literal.kind == Literal::Kind::fails;
    if (literal.span.length > 0 && !same_place(literal.span, rule.span) && !negated &&
        within(literal.span, rule.span))
      return add_child(node, condition_node(literal, rule, tried.bindings, false, depth));
    if (!literal.reads_relation() || literal.is_aggregate()) return;
    const Atom atom = Atom::of(literal, tried.bindings, solver_.terms());
    if (negated) {
      Explanation obstacle = unwritten_condition(atom, true, depth);
      obstacle.holds = false;
      if (!obstacle.remark.empty() || !obstacle.because.empty()) add_child(node, std::move(obstacle));
    } else if (program_.relations[literal.relation].helper || literal.relation == keyword::init) {
      add_failures(node, atom, depth);
    } else {
      add_child(node, unwritten_condition(atom, false, depth));
    }
  }

  // In the infix language one condition may be many literals. This is the value of such a part, as `pot` is
  // of `pot < target`, if the literal does no more than find it.
  [[nodiscard]] std::optional<Term> value_of_part(const Literal& literal, const Rule& rule,
                                                  const Bindings& bindings) const {
    if (!program_.infix || literal.is_aggregate()) return std::nullopt;
    if (literal.result && same_place(literal.span, rule.head.span)) return std::nullopt;
    const Pattern* value = literal.result ? &*literal.result : nullptr;
    if (literal.kind == Literal::Kind::holds && !literal.arguments.empty()) {
      const gdl::Relation& relation = program_.relations[literal.relation];
      if (literal.relation != keyword::is_true && relation.timing != gdl::Timing::fixed) return std::nullopt;
      value = &literal.arguments.back();
      if (literal.relation == keyword::is_true && !value->arguments.empty()) value = &value->arguments.back();
    }
    if (value == nullptr || value->kind != Pattern::Kind::variable) return std::nullopt;
    const auto is_blank = [&](gdl::Variable variable) { return rule.variable_names[variable] == "_"; };
    if (!name_of(value->variable, rule).empty() || std::ranges::any_of(literal.gives, is_blank))
      return std::nullopt;
    return bindings[value->variable];
  }

  Explanation rule_node(const Rule& rule, const Attempt& tried, std::size_t depth) {
    Explanation node = make_node(Kind::rule, tried.failed == nullptr, rule.head.span);
    node.words = words_at(rule.head.span, program_);
    for (gdl::Variable variable = 0; variable < rule.variable_count; ++variable) {
      const std::string name = name_of(variable, rule);
      if (!name.empty() && tried.bindings[variable] != no_term)
        node.values.emplace_back(name, tried.bindings[variable]);
    }
    for (const Literal* literal : tried.met) {
      // That it is this sentence's turn goes without saying.
      if (literal->span.length == 0 && literal->reads_relation() && is_internal(literal->relation, program_))
        continue;
      // A helper borrows conditions from around it, which are shown there.
      if (rule.generated && !within(literal->span, rule.head.span)) continue;
      if (gdl::binds_the_supposed_move(*literal)) continue;
      if (const std::optional<Term> value = value_of_part(*literal, rule, tried.bindings);
          value && within(literal->span, rule.span) && !same_place(literal->span, rule.span)) {
        add_value(node, {words_at(literal->span, program_), *value});
      } else {
        add_condition(node, *literal, rule, tried.bindings, true, tried.failed == nullptr ? depth : 0);
      }
    }
    if (tried.failed != nullptr) add_condition(node, *tried.failed, rule, tried.bindings, false, depth);
    return node;
  }

  void add_condition(Explanation& parent, const Literal& literal, const Rule& rule, const Bindings& bindings,
                     bool met, std::size_t depth) {
    if (!met && literal.span.length == 0 && literal.reads_relation() &&
        is_internal(literal.relation, program_))
      return add_child(parent, make_node(Kind::remark, false, {}, "another kind of step comes first"));
    Explanation node = condition_node(literal, rule, bindings, met, depth);
    const bool only_spelled_out = literal.kind == Literal::Kind::holds && !node.atom &&
                                  !node.because.empty() &&
                                  std::ranges::count(node.because, Kind::rule, &Explanation::kind) == 0;
    // Several alternatives that failed stay together, under the words that offer them.
    if (only_spelled_out && (met || program_.relations[literal.relation].rules.size() == 1))
      return absorb(parent, std::move(node));
    add_child(parent, std::move(node));
  }

  Explanation condition_node(const Literal& literal, const Rule& rule, const Bindings& bindings, bool met,
                             std::size_t depth) {
    Explanation node =
        make_node(Kind::condition, met, literal.span, remark_on(literal, rule, bindings, met, solver_));
    if (!same_place(literal.span, rule.span))
      node.words = wholes_.words_for(literal, bindings, met).value_or(words_of(literal, program_));
    if (!literal.reads_relation() || literal.is_aggregate()) return node;
    const Atom atom = Atom::of(literal, bindings, solver_.terms());
    if (!is_internal(literal.relation, program_)) node.atom = atom;
    const auto is_fixed = [&](const Literal& of) {
      return program_.relations[of.relation].timing == gdl::Timing::fixed;
    };
    if (is_fixed(literal) && !is_fixed(rule.head)) depth = std::min(depth, depths_.of_fixed_relations);
    // A negation that is met has no derivation.
    if (literal.kind == Literal::Kind::holds || !met) add_reasons(node, atom, depth);
    return node;
  }

  const Depths& depths_;
  GoalSolver& solver_;
  const gdl::Program& program_;
  Proofs proofs_;
  WholeConditions wholes_{program_};
  std::set<std::pair<gdl::RelationId, Tuple>> shown_;
  std::optional<std::vector<SwitchedOff>> switched_off_;
  std::size_t attempts_ = 0;
};

}  // namespace

std::vector<Explanation> explain(const Atom& atom, GoalSolver& solver, const Depths& depths) {
  const bool holds = solver.holds(atom);
  if (is_stored(atom.relation)) return {make_node(Kind::remark, holds, {}, remark_on(atom, holds, solver))};
  Explanation top = make_node(Kind::remark, holds);
  Explainer(solver, depths).add_reasons(top, atom, holds ? depths.of_derivation : depths.of_failure);
  return std::move(top.because);
}

}  // namespace ludex::explain
