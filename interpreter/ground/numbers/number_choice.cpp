#include "interpreter/ground/numbers/number_choice.h"

#include <algorithm>

namespace ludex::relational {
namespace {

using gdl::Literal;
using gdl::Pattern;
using gdl::Variable;

class NumberChooser {
 public:
  NumberChooser(const gdl::Rule& rule, NumberContext& context)
      : rule_(rule),
        context_(context),
        uses_(rule, context.program, context.suit_numbers[rule.head.relation]),
        reads_(rule.variable_count),
        at_plain_column_(rule.variable_count) {}

  NumberChoice choose() {
    for (const Literal& literal : rule_.body) count_reads(literal);
    find_candidates();
    if (context_.need_tight_bounds[rule_.head.relation]) keep_compared_terms_exact();
    // Proofs are slow, so they are tried only where they would be used.
    NumberChoice choice{{}, find_paired(), {}};
    std::erase_if(candidates_, [&](const auto& candidate) {
      const auto [variable, literal] = candidate;
      if (!choice.paired[variable]) return true;
      std::optional<std::vector<Variable>> key = key_for(*literal, variable);
      if (key) choice.merged[variable] = *key;
      return !key;
    });
    // Tuples that give two numbers list no more pairs than they have rows.
    const std::map<Variable, const Literal*> proved = candidates_;
    std::erase_if(candidates_, [&](const auto& candidate) {
      return std::ranges::count(proved, candidate.second, [](const auto& other) { return other.second; }) > 1;
    });
    choice.paired = find_paired();
    std::erase_if(candidates_, [&](const auto& candidate) { return !choice.paired[candidate.first]; });
    std::erase_if(choice.merged, [&](const auto& merged) { return !candidates_.contains(merged.first); });
    for (Variable variable = 0; variable < rule_.variable_count; ++variable)
      choice.needs_term.push_back(needs_term(variable));
    return choice;
  }

 private:
  [[nodiscard]] bool needs_term(Variable variable) const {
    return uses_.needs_term[variable] || (at_plain_column_[variable] && !candidates_.contains(variable));
  }

  void count_reads(const Literal& literal) {
    if (literal.result)
      gdl::for_each_variable(*literal.result, [&](const Pattern& use) { ++reads_[use.variable]; });
    if (!literal.reads_relation()) return;
    for (std::size_t column = 0; column < literal.arguments.size(); ++column) {
      const bool plain = !context_.have_numbers[literal.relation][column];
      gdl::for_each_variable(literal.arguments[column], [&](const Pattern& use) {
        if (plain || literal.kind == Literal::Kind::holds) ++reads_[use.variable];
        if (plain) at_plain_column_[use.variable] = true;
      });
    }
  }

  void find_candidates() {
    for (const Literal& literal : rule_.body) {
      if (literal.kind != Literal::Kind::holds || !changes_in_play(literal, context_.program) ||
          context_.program.relations[literal.relation].recursive)
        continue;
      for (const Variable variable : literal.gives) {
        if (reads_[variable] == 1 && !uses_.needs_term[variable]) candidates_[variable] = &literal;
      }
    }
  }

  // Flags the operands of whatever is flagged.
  void spread_to_operands(std::vector<bool>& flags) const {
    for (bool grew = true; grew;) {
      grew = false;
      for (const Literal& literal : rule_.body) {
        if (!is_arithmetic(literal.kind) || !is_variable(*literal.result) || !flags[literal.result->variable])
          continue;
        for (const Variable variable : literal.needs) {
          grew |= !flags[variable];
          flags[variable] = true;
        }
      }
    }
  }

  // A comparison does not narrow a symbolic number, so N < 9 would not bound the term made from N + 1.
  void keep_compared_terms_exact() {
    std::vector<bool> leads_to_a_term = uses_.needs_term;
    spread_to_operands(leads_to_a_term);
    const auto keep_exact = [&](Variable variable) {
      if (!leads_to_a_term[variable]) return;
      uses_.needs_term[variable] = true;
      candidates_.erase(variable);
    };
    for (const Literal& literal : rule_.body) {
      if (is_comparison(literal.kind)) std::ranges::for_each(literal.needs, keep_exact);
      if (literal.kind == Literal::Kind::between) std::ranges::for_each(literal.gives, keep_exact);
    }
  }

  [[nodiscard]] std::vector<bool> find_possible_numbers() const {
    std::vector<bool> possible(rule_.variable_count);
    for (bool grew = true; grew;) {
      grew = false;
      for (const Literal& literal : rule_.body) {
        const bool gives_numbers =
            is_arithmetic(literal.kind)
                ? std::ranges::any_of(literal.needs, [&](Variable v) { return possible[v]; })
                : changes_in_play(literal, context_.program);
        for (const Variable variable : literal.gives) {
          if (!gives_numbers || possible[variable] || needs_term(variable)) continue;
          possible[variable] = grew = true;
        }
      }
    }
    return possible;
  }

  [[nodiscard]] std::vector<bool> find_paired() const {
    const std::vector<bool> possible = find_possible_numbers();
    std::vector<bool> paired(rule_.variable_count);
    for (const Literal& literal : rule_.body) {
      if (!(is_arithmetic(literal.kind) || is_comparison(literal.kind)) || literal.needs.size() != 2)
        continue;
      const Variable a = literal.needs[0];
      const Variable b = literal.needs[1];
      // One chain of gates compares a number with every threshold, so there one side is enough.
      const bool orders = literal.kind == Literal::Kind::less || literal.kind == Literal::Kind::at_most;
      if (!orders && !(possible[a] && possible[b])) continue;
      paired[a] = possible[a];
      paired[b] = possible[b];
    }
    spread_to_operands(paired);
    return paired;
  }

  // The literal's other variables, and if possible only those that the rest of the rule reads.
  std::optional<std::vector<Variable>> key_for(const Literal& literal, Variable variable) {
    std::vector<Variable> others = literal.gives;
    std::erase(others, variable);
    std::vector<Variable> used = others;
    std::erase_if(used, [&](Variable other) { return uses_.mentions[other] == 1; });
    for (const std::vector<Variable>& key : {used, others}) {
      if (context_.exclusive.determines(literal, key, variable)) return key;
    }
    return std::nullopt;
  }

  const gdl::Rule& rule_;
  NumberContext& context_;
  VariableUses uses_;
  std::vector<std::uint32_t> reads_;  // the places that bind it, or look it up as a term
  std::vector<bool> at_plain_column_;
  std::map<Variable, const Literal*> candidates_;  // to be merged
};

}  // namespace

NumberContext::NumberContext(const gdl::Program& rules, const std::vector<gdl::RelationId>& relations,
                             SettledColumns settled_columns)
    : program(rules),
      settled(std::move(settled_columns)),
      suit_numbers(columns_that_suit_numbers(rules, relations, settled)),
      need_tight_bounds(relations_that_need_tight_bounds(rules)),
      exclusive(rules) {
  for (const gdl::Relation& relation : rules.relations) have_numbers.emplace_back(relation.arity);
}

NumberChoice choose_numbers(const gdl::Rule& rule, NumberContext& context) {
  return NumberChooser(rule, context).choose();
}

}  // namespace ludex::relational
