#include "interpreter/ground/numbers/numeric_rules.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/assert.h"
#include "gdl/analysis/bindings.h"
#include "interpreter/ground/numbers/number_choice.h"

namespace ludex::relational {
namespace {

using gdl::Literal;
using gdl::Pattern;
using gdl::Variable;

class NumericRewriter {
 public:
  NumericRewriter(const gdl::Rule& rule, const gdl::Program& program, NumberContext* context)
      : program_(program),
        context_(context),
        choice_(context != nullptr ? choose_numbers(rule, *context)
                                   : NumberChoice{std::vector(rule.variable_count, true),
                                                  std::vector(rule.variable_count, false),
                                                  {}}),
        result_{rule, std::vector<NumericRole>(rule.body.size())},
        bound_(rule.variable_count),
        symbolic_(rule.variable_count) {}

  NumericRule rewrite() {
    gdl::Rule& rule = result_.rule;
    std::vector<std::size_t> waiting(rule.body.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty()) {
      const auto next =
          std::ranges::min_element(waiting, {}, [&](std::size_t at) { return rank(rule.body[at]); });
      rewrite(rule.body[*next], result_.roles[*next]);
      waiting.erase(next);
    }
    for (Literal& literal : added_) {
      rule.body.push_back(std::move(literal));
      result_.roles.emplace_back().symbolic = true;
    }
    for (std::size_t column = 0; column < rule.head.arguments.size(); ++column) {
      if (!is_symbolic(rule.head.arguments[column])) continue;
      const auto settled = context_->settled.find(rule.head.relation);
      if (settled != context_->settled.end()) {
        result_.settled = settled->second;
      } else {
        context_->have_numbers[rule.head.relation][column] = true;
      }
    }
    return std::move(result_);
  }

 private:
  // The first to bind a variable decides what it holds. A range comes late, since it can test a number too.
  [[nodiscard]] int rank(const Literal& literal) const {
    if (!gdl::all_bound(literal.needs, bound_)) return 3;
    if (literal.kind == Literal::Kind::holds) return 0;
    if (literal.kind != Literal::Kind::between) return 1;
    return 2;
  }

  [[nodiscard]] bool is_symbolic(const Pattern& pattern) const {
    return is_variable(pattern) && symbolic_[pattern.variable];
  }

  [[nodiscard]] std::vector<bool> number_columns(const Literal& literal) const {
    return context_ != nullptr ? context_->have_numbers[literal.relation]
                               : std::vector<bool>(literal.arguments.size());
  }

  Pattern fresh(bool symbolic) {
    bound_.push_back(true);
    symbolic_.push_back(symbolic);
    return Pattern::of_variable(result_.rule.variable_count++);
  }

  static Literal literal_of(Literal::Kind kind, std::vector<Pattern> arguments,
                            std::optional<Pattern> result) {
    Literal literal;
    literal.kind = kind;
    literal.needs = gdl::variables_of(arguments);
    if (result) literal.gives = gdl::variables_of({*result});
    literal.arguments = std::move(arguments);
    literal.result = std::move(result);
    return literal;
  }

  void add(Literal::Kind kind, std::vector<Pattern> arguments, std::optional<Pattern> result = std::nullopt) {
    added_.push_back(literal_of(kind, std::move(arguments), std::move(result)));
  }

  // The place is to be given a value, which may be a symbolic number.
  void bind(Pattern& place, bool symbolic) {
    if (is_symbolic(place)) {
      const Pattern first = std::exchange(place, fresh(symbolic));
      return add(Literal::Kind::same, {first, place});
    }
    if (symbolic && is_variable(place) && !bound_[place.variable] && !choice_.needs_term[place.variable]) {
      symbolic_[place.variable] = bound_[place.variable] = true;
      return;
    }
    gdl::for_each_variable(place, [&](const Pattern& use) { bound_[use.variable] = true; });
    if (!symbolic) return;
    Pattern term = std::exchange(place, fresh(true));
    add(Literal::Kind::same, {place}, std::move(term));
  }

  void rewrite(Literal& literal, NumericRole& role) {
    LUDEX_ASSERT(gdl::all_bound(literal.needs, bound_));  // the rule is safe
    if (literal.kind == Literal::Kind::holds) return rewrite_read(literal, role);
    if (literal.kind == Literal::Kind::between && is_symbolic(*literal.result)) {
      add(Literal::Kind::at_most, {*literal.result, literal.arguments[1]});
      literal = literal_of(Literal::Kind::at_most, {literal.arguments[0], *literal.result}, std::nullopt);
    }
    if (changes_in_play(literal, program_)) {
      free_number_columns(literal, role);
      if (literal.is_aggregate()) plan_aggregate(literal, role);
    } else {
      role.symbolic =
          std::ranges::any_of(literal.arguments, [&](const Pattern& p) { return is_symbolic(p); });
    }
    if (!literal.result) return;
    bind(*literal.result, role.symbolic);
    literal.gives = gdl::variables_of({*literal.result});
  }

  void rewrite_read(Literal& literal, NumericRole& role) {
    const std::vector<bool> numbers = number_columns(literal);
    const std::vector<Variable> given = literal.gives;
    const std::vector<Pattern> written = literal.arguments;
    for (std::size_t column = 0; column < numbers.size(); ++column)
      bind(literal.arguments[column], numbers[column]);
    literal.gives = gdl::variables_of(literal.arguments);
    for (const Variable variable : given) {
      const auto merged = choice_.merged.find(variable);
      if (merged == choice_.merged.end()) continue;
      role.merged = variable;
      symbolic_[variable] = true;
      // What now stands in for part of the key belongs to it.
      role.key = merged->second;
      std::erase_if(*role.key, [&](Variable part) { return std::ranges::count(literal.gives, part) == 0; });
      for (std::size_t column = 0; column < written.size(); ++column) {
        if (literal.arguments[column] != written[column])
          role.key->push_back(literal.arguments[column].variable);
      }
    }
  }

  // A symbolic number cannot be looked up, so its column gets a variable of its own and a test.
  void free_number_columns(Literal& literal, NumericRole& role) {
    const std::vector<bool> numbers = number_columns(literal);
    std::vector<Variable> taken = literal.needs;
    for (std::size_t column = 0; column < numbers.size(); ++column) {
      if (!numbers[column])
        std::ranges::copy(gdl::variables_of({literal.arguments[column]}), std::back_inserter(taken));
    }
    if (literal.is_aggregate() && !is_extreme(literal)) role.key = key_of_aggregate(literal);
    for (std::size_t column = 0; column < numbers.size(); ++column) {
      Pattern& argument = literal.arguments[column];
      if (!numbers[column]) continue;
      if (is_variable(argument) && std::ranges::count(taken, argument.variable) == 0) {
        taken.push_back(argument.variable);
        role.free_numbers.push_back(argument.variable);
      } else {
        Pattern wanted = std::exchange(argument, fresh(true));
        role.equalities.emplace_back(argument.variable, std::move(wanted));
      }
    }
  }

  static bool is_extreme(const Literal& literal) {
    return literal.kind == Literal::Kind::min || literal.kind == Literal::Kind::max;
  }

  // Leaves out each variable that the others determine.
  std::vector<Variable> key_of_aggregate(const Literal& literal) {
    const std::vector<Variable> all = gdl::variables_of(literal.arguments);
    std::vector<Variable> key = all;
    for (const Variable variable : std::views::reverse(all)) {
      if (std::ranges::count(literal.needs, variable) > 0) continue;
      std::erase(key, variable);
      if (context_ == nullptr || !context_->exclusive.determines(literal, key, variable))
        key.push_back(variable);
    }
    return key;
  }

  void plan_aggregate(const Literal& literal, NumericRole& role) {
    const Pattern value = literal.value.value_or(Pattern{});
    const bool takes_numbers =
        is_symbolic(value) ||
        (is_variable(value) && std::ranges::count(role.free_numbers, value.variable) > 0);
    const Pattern& result = *literal.result;
    const bool paired =
        is_variable(result) && choice_.paired[result.variable] && !choice_.needs_term[result.variable];
    role.symbolic = is_extreme(literal) ? takes_numbers || paired : literal.kind != Literal::Kind::several;
  }

  const gdl::Program& program_;
  NumberContext* context_;  // without it, only the result of a count or a sum is symbolic, until it is listed
  NumberChoice choice_;
  NumericRule result_;
  std::vector<Literal> added_;
  // For each variable:
  std::vector<bool> bound_;
  std::vector<bool> symbolic_;
};

}  // namespace

NumericRules make_numeric_rules(const Database& database, const std::vector<gdl::RelationId>& relations,
                                WorkMeter& meter) {
  const gdl::Program& program = database.program();
  NumberContext context(program, relations, find_settled_columns(database, meter));
  NumericRules rules;
  for (const gdl::RelationId relation : relations) {
    for (const std::size_t index : program.relations[relation].rules)
      rules.emplace(index, NumericRewriter(program.rules[index], program, &context).rewrite());
  }
  return rules;
}

NumericRule list_every_value(const gdl::Rule& rule, const gdl::Program& program) {
  return NumericRewriter(rule, program, nullptr).rewrite();
}

}  // namespace ludex::relational
