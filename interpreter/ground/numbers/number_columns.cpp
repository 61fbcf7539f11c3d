#include "interpreter/ground/numbers/number_columns.h"

#include <algorithm>
#include <ranges>

#include "gdl/analysis/dependencies.h"
#include "gdl/analysis/lookahead.h"

namespace ludex::relational {
namespace {

namespace keyword = gdl::keyword;
using gdl::Literal;
using gdl::Pattern;

bool reads_fixed_table(const Literal& literal, const gdl::Program& program) {
  return literal.reads_relation() && program.relations[literal.relation].timing == gdl::Timing::fixed;
}

// As a var's are, by its declared domains.
bool head_is_bounded(const gdl::Rule& rule, const gdl::Program& program) {
  return std::ranges::all_of(rule.head.needs, [&](gdl::Variable variable) {
    return std::ranges::any_of(rule.body, [&](const Literal& literal) {
      return literal.needs.empty() && std::ranges::count(literal.gives, variable) > 0 &&
             (literal.kind == Literal::Kind::between || reads_fixed_table(literal, program));
    });
  });
}

void note_columns_read(const gdl::Rule& rule, const VariableUses& uses, ColumnFlags& suit,
                       ColumnFlags& barred) {
  for (const Literal& literal : rule.body) {
    if (!literal.reads_relation()) continue;
    for (std::size_t column = 0; column < literal.arguments.size(); ++column) {
      const Pattern& argument = literal.arguments[column];
      if (argument.kind == Pattern::Kind::compound ||
          (literal.value && literal.value->kind == Pattern::Kind::compound)) {
        barred[literal.relation][column] = true;
      } else if (!is_variable(argument) ||
                 (uses.mentions[argument.variable] > 1 && !uses.needs_term[argument.variable])) {
        suit[literal.relation][column] = !barred[literal.relation][column];
      }
    }
  }
}

}  // namespace

VariableUses::VariableUses(const gdl::Rule& rule, const gdl::Program& program, const std::vector<bool>& head)
    : mentions(rule.variable_count), needs_term(rule.variable_count) {
  const auto note = [&](const Pattern& pattern, bool only_a_term) {
    gdl::for_each_variable(pattern, [&](const Pattern& use) {
      ++mentions[use.variable];
      if (only_a_term) needs_term[use.variable] = true;
    });
  };
  for (std::size_t column = 0; column < head.size(); ++column) {
    const Pattern& argument = rule.head.arguments[column];
    note(argument, !head[column] || !is_variable(argument));
  }
  for (const Literal& literal : rule.body) {
    const bool takes_terms = literal.kind == Literal::Kind::between || reads_fixed_table(literal, program);
    // A part of a fact or a move may be read as a number.
    const bool takes_apart = literal.kind == Literal::Kind::holds;
    for (const Pattern& argument : literal.arguments)
      note(argument, takes_terms || (!is_variable(argument) && !takes_apart));
    if (literal.value) note(*literal.value, !is_variable(*literal.value));
    if (literal.result) note(*literal.result, !is_variable(*literal.result));
  }
}

ColumnFlags columns_that_suit_numbers(const gdl::Program& program,
                                      const std::vector<gdl::RelationId>& relations,
                                      const SettledColumns& settled) {
  ColumnFlags suit;
  for (const gdl::Relation& relation : program.relations) suit.emplace_back(relation.arity);
  ColumnFlags barred;
  // A recursion could make expressions without end, and an `after` would mix those of two states.
  for (const gdl::Relation& relation : program.relations)
    barred.emplace_back(relation.arity, relation.recursive || gdl::looks_ahead(relation));
  for (const gdl::RelationId id : std::views::reverse(relations)) {
    const gdl::Relation& relation = program.relations[id];
    for (std::size_t column = 0; column < relation.arity; ++column) {
      const bool is_points = (id == keyword::heuristic || id == keyword::score) && column == 1;
      const bool wanted = id < keyword::count ? is_points : static_cast<bool>(suit[id][column]);
      suit[id][column] = wanted && !barred[id][column];
    }
    if (const auto found = settled.find(id); found != settled.end()) {
      suit[id].assign(relation.arity, false);
      suit[id][found->second.column] = true;
    }
    for (const std::size_t index : relation.rules) {
      const gdl::Rule& rule = program.rules[index];
      note_columns_read(rule, VariableUses(rule, program, suit[id]), suit, barred);
    }
  }
  return suit;
}

std::vector<bool> relations_that_need_tight_bounds(const gdl::Program& program) {
  std::vector<gdl::RelationId> roots = {keyword::legal, keyword::weight, keyword::preference};
  const auto is_bounded = [&](std::size_t rule) { return head_is_bounded(program.rules[rule], program); };
  if (!program.persistent || !std::ranges::all_of(program.relations[keyword::added].rules, is_bounded))
    roots.push_back(keyword::next);
  return gdl::relations_beneath(program, std::move(roots));
}

}  // namespace ludex::relational
