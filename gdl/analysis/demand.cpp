#include "gdl/analysis/demand.h"

#include <algorithm>

#include "gdl/analysis/dependencies.h"

namespace ludex::gdl {
namespace {

bool is_given(const Rule& rule, Variable variable) {
  return std::ranges::any_of(
      rule.body, [&](const Literal& literal) { return std::ranges::count(literal.gives, variable) > 0; });
}

// The places in the head of variables that nothing in the body gives.
std::vector<std::size_t> open_arguments(const Rule& rule) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < rule.head.arguments.size() && rule.head.relation >= keyword::count;
       ++place) {
    const Pattern& argument = rule.head.arguments[place];
    if (argument.kind == Pattern::Kind::variable && !is_given(rule, argument.variable))
      places.push_back(place);
  }
  return places;
}

Literal atom(RelationId relation, const Pattern& argument) {
  return {Literal::Kind::holds, relation, {argument}, {}, {}, argument.span, {}, {}};
}

class Demands {
 public:
  explicit Demands(Program& program) : program_(program), is_open_(program.relations.size()) {
    for (const Rule& rule : program.rules) {
      if (!open_arguments(rule).empty()) is_open_[rule.head.relation] = true;
    }
  }

  // A relation that holds every value that callers can pass in this place, if they all show it.
  std::optional<RelationId> passed_to(RelationId callee, std::size_t place) {
    if (callee < keyword::count) {
      const bool is_role =
          place == 0 && (callee == keyword::goal || callee == keyword::legal || callee == keyword::sees);
      return is_role ? std::optional<RelationId>(keyword::role) : std::nullopt;
    }
    const auto [entry, added] = relations_.try_emplace({callee, place});
    if (!added || relations_.size() > most_relations) return entry->second;
    const RelationId demand = program_.add_relation(program_.relations[callee].name, 1);
    entry->second = demand;
    for (const Rule& caller : program_.rules) {
      for (const Literal& call : caller.body) {
        if (!call.reads_relation() || call.relation != callee || add_caller(demand, caller, call, place))
          continue;
        complete_ = false;
        return entry->second = std::nullopt;
      }
    }
    return demand;
  }

  [[nodiscard]] bool complete() const { return complete_; }
  std::vector<Rule>& rules() { return rules_; }

 private:
  // Each takes a pass over the program.
  static constexpr std::size_t most_relations = 100;

  bool add_caller(RelationId demand, const Rule& caller, const Literal& call, std::size_t place) {
    const Pattern& passed = call.arguments[place];
    Rule rule = caller;
    rule.head = atom(demand, passed);
    rule.body.clear();
    rule.generated = true;
    if (passed.kind != Pattern::Kind::ground) {
      std::optional<Literal> source = binder_of(passed, caller);
      if (!source) return false;
      rule.body.push_back(std::move(*source));
    }
    rule.trace_variables();
    rules_.push_back(std::move(rule));
    return true;
  }

  // A fixed relation is the cheapest source of the values, and the caller's own callers are the last resort.
  std::optional<Literal> binder_of(const Pattern& passed, const Rule& caller) {
    const Literal* best = nullptr;
    for (const Literal& literal : caller.body) {
      const auto gives = [&](Variable variable) { return std::ranges::count(literal.gives, variable) > 0; };
      if (literal.kind != Literal::Kind::holds || is_open_[literal.relation]) continue;
      if (!std::ranges::all_of(variables_of({passed}), gives)) continue;
      if (best == nullptr ||
          program_.relations[literal.relation].timing < program_.relations[best->relation].timing)
        best = &literal;
    }
    if (best != nullptr) return *best;
    const auto in_head = std::ranges::find(caller.head.arguments, passed);
    if (in_head == caller.head.arguments.end()) return std::nullopt;
    const auto further =
        passed_to(caller.head.relation, static_cast<std::size_t>(in_head - caller.head.arguments.begin()));
    return further ? std::optional(atom(*further, passed)) : std::nullopt;
  }

  Program& program_;
  std::vector<bool> is_open_;
  std::map<std::pair<RelationId, std::size_t>, std::optional<RelationId>> relations_;
  std::vector<Rule> rules_;
  bool complete_ = true;
};

}  // namespace

void bind_by_callers(Program& program, Diagnostics& diagnostics) {
  Demands demands(program);
  std::vector<std::pair<std::size_t, Literal>> binders;
  for (std::size_t index = 0; index < program.rules.size(); ++index) {
    const Rule& rule = program.rules[index];
    // If a helper's variable is unbound, so is the one in the author's rule.
    const Relation& head = program.relations[rule.head.relation];
    if (head.helper || !head.used_in_play) continue;
    for (const std::size_t place : open_arguments(rule)) {
      const std::optional<RelationId> demand = demands.passed_to(rule.head.relation, place);
      if (demand) binders.emplace_back(index, atom(*demand, rule.head.arguments[place]));
    }
  }
  // One demand may rest on another, so they stand or fall together.
  if (demands.complete()) {
    for (auto& [index, binder] : binders) {
      diagnostics.warning(
          binder.span, "nothing in this rule binds {}, so it takes the values that the rule's callers give",
          program.source->quote(binder.span));
      binder.borrowed = true;
      program.rules[index].body.push_back(std::move(binder));
      program.rules[index].trace_variables();
    }
    std::ranges::move(demands.rules(), std::back_inserter(program.rules));
  }
  analyse_dependencies(program);
}

}  // namespace ludex::gdl
