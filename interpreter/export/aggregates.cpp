#include "interpreter/export/aggregates.h"

#include <algorithm>
#include <limits>

namespace ludex::exporting {
namespace {

using Kind = Literal::Kind;

Pattern with_variables_replaced(Pattern pattern, const std::map<gdl::Variable, Pattern>& replacements) {
  if (pattern.kind == Pattern::Kind::variable && replacements.contains(pattern.variable))
    return replacements.at(pattern.variable);
  for (Pattern& argument : pattern.arguments) argument = with_variables_replaced(argument, replacements);
  return pattern;
}

Tuple joined(Tuple first, const Tuple& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

using exporting::joined;

class Definition {
 public:
  Definition(const Aggregate& aggregate, Draft& draft, Possibilities& possible)
      : aggregate_(aggregate),
        draft_(draft),
        possible_(possible),
        name_(draft.program.relations[aggregate.relation].name),
        scope_(aggregate.scope),
        member_(holds(aggregate.literal.relation, aggregate.literal.arguments)),
        value_(aggregate.literal.value.value_or(number(1))),
        group_(as_patterns(aggregate.literal.needs)) {
    for (const Pattern& variable : as_patterns(gdl::variables_of(member_.arguments))) {
      if (std::ranges::count(group_, variable) == 0) ranging_.push_back(variable);
    }
    for (const Tuple& tuple : aggregate.useful) groups_.emplace(tuple.begin(), tuple.end() - 1);
  }

  // Two tuples that differ somewhere.
  void define_several() {
    const RelationId two = add_relation("two", 0);
    std::map<gdl::Variable, Pattern> others;
    for (const Pattern& variable : ranging_) others[variable.variable] = new_variable(scope_, "other");
    Literal second = member_;
    for (Pattern& argument : second.arguments) argument = with_variables_replaced(argument, others);
    for (const Pattern& variable : ranging_)
      add_rule(holds(two, group_), {member_, second, distinct(variable, others[variable.variable])});
    add_rule(result(number(1)), {holds(two, group_)});
    std::vector<Literal> body = any_group();
    body.push_back(fails(two, group_));
    add_rule(result(number(0)), std::move(body));
  }

  // The value that is present when no better one is.
  void define_extreme(bool largest) {
    std::set<std::int64_t> values;
    for (const auto& [group, items] : list_items()) {
      for (const auto& [item, value] : items) values.insert(value);
    }
    Tuples known;
    Tuples steps;
    for (auto value = values.begin(); value != values.end(); ++value) {
      known.insert({integer_term(*value)});
      if (value == values.begin()) continue;
      const Term lower = integer_term(*std::prev(value));
      steps.insert(largest ? Tuple{integer_term(*value), lower} : Tuple{lower, integer_term(*value)});
    }
    const RelationId present = add_relation("present", 1);
    const RelationId beaten = add_relation("beaten", 1);
    const RelationId is_value = add_table("value", 1, known);
    const RelationId next_best = add_table("next_best", 2, steps);

    const Pattern value = new_variable(scope_, "value");
    const Pattern better = new_variable(scope_, "better");
    add_rule(of_group(present, {value_}), {member_, holds(is_value, {value_})});
    for (const RelationId way : {present, beaten})
      add_rule(of_group(beaten, {value}), {holds(next_best, {better, value}), of_group(way, {better})});
    add_rule(result(value), {of_group(present, {value}), fails(beaten, joined(group_, {value}))});
  }

  // A running total along a fixed order of the tuples that might hold.
  void define_total(ArithmeticTables& arithmetic) {
    const Items items = list_items();
    const Tuples additions = list_additions(items);
    const RelationId plus = aggregate_.modulus ? add_table("plus", 3, additions)
                                               : arithmetic.cover(Kind::add, additions, aggregate_.span);
    const RelationId running = add_relation("so_far", 2);
    const Pattern before = new_variable(scope_, "i");
    const Pattern after = new_variable(scope_, "j");
    const Pattern total = new_variable(scope_, "total");
    const Pattern new_total = new_variable(scope_, "new_total");
    const auto [step, last] = add_order(items, before, after);

    add_rule(of_group(running, {number(0), number(0)}), any_group());
    // The tuple is tested before the recursion, so a prover without a cache follows only one of the rules.
    add_rule(of_group(running, {after, new_total}),
             {step, member_, of_group(running, {before, total}), holds(plus, {total, value_, new_total})});
    std::vector<Literal> body =
        step.arguments.size() == 2 + ranging_.size() ? any_group() : std::vector<Literal>{};
    body.insert(body.end(),
                {step, fails(member_.relation, member_.arguments), of_group(running, {before, total})});
    add_rule(of_group(running, {after, total}), std::move(body));
    add_rule(result(total), {last, of_group(running, {after, total})});
  }

 private:
  // For each group, what each tuple that might hold would contribute.
  using Items = std::map<Tuple, std::map<Tuple, std::int64_t>>;

  Items list_items() {
    Items items;
    for (const Tuple& group : groups_) items[group];
    for (const Tuple& tuple : possible_.values(scope_, member_, joined(joined(group_, ranging_), {value_}))) {
      const auto group_end = tuple.begin() + static_cast<std::ptrdiff_t>(group_.size());
      const auto group = items.find({tuple.begin(), group_end});
      if (group != items.end() && is_integer(tuple.back()))
        group->second[{group_end, tuple.end() - 1}] = integer_value(tuple.back());
    }
    return items;
  }

  [[nodiscard]] std::vector<Tuple> in_order(const std::map<Tuple, std::int64_t>& items) const {
    Tuples tuples;
    for (const auto& [item, value] : items) tuples.insert(item);
    return draft_.sorted(tuples);
  }

  // A total that only grows is of no more use once it passes every result that a rule accepts.
  [[nodiscard]] std::int64_t highest_useful_total(const Items& items) const {
    if (aggregate_.modulus) return largest_integer;
    for (const auto& [group, members] : items) {
      for (const auto& [item, value] : members) {
        if (value < 0) return largest_integer;
      }
    }
    std::int64_t highest = 0;
    for (const Tuple& tuple : aggregate_.useful)
      highest = std::max<std::int64_t>(highest, integer_value(tuple.back()));
    return highest;
  }

  [[nodiscard]] std::int64_t reduced(std::int64_t total) const {
    const std::optional<std::int64_t>& modulus = aggregate_.modulus;
    return modulus ? (total % *modulus + *modulus) % *modulus : total;
  }

  [[nodiscard]] Tuples list_additions(const Items& items) const {
    const std::int64_t highest = highest_useful_total(items);
    Tuples additions;
    std::size_t running_totals = 0;
    for (const auto& [group, members] : items) {
      std::set<std::int64_t> totals = {0};
      for (const Tuple& item : in_order(members)) {
        running_totals += totals.size();
        if (running_totals > draft_.limits.running_totals) {
          throw Obstacle(
              aggregate_.span,
              fmt::format("adding this up in plain rules takes more than the limit of {} running totals",
                          draft_.limits.running_totals));
        }
        const std::int64_t value = members.at(item);
        for (const std::int64_t total : std::vector(totals.begin(), totals.end())) {
          const std::int64_t sum = reduced(total + value);
          if (sum > highest) break;
          totals.insert(sum);
          additions.insert({integer_term(total), integer_term(value), integer_term(sum)});
        }
      }
    }
    return additions;
  }

  // Returns the condition that `after` follows `before` by way of the tuple, and that `after` is the end.
  std::pair<Literal, Literal> add_order(const Items& items, const Pattern& before, const Pattern& after) {
    std::map<Tuple, std::int64_t> in_any_group;
    std::size_t in_all_groups = 0;
    for (const auto& [group, members] : items) {
      in_any_group.insert(members.begin(), members.end());
      in_all_groups += members.size();
    }
    // Groups with much the same tuples share one order, unless it is the group that gives the value.
    const bool shared =
        in_any_group.size() * items.size() <= 2 * in_all_groups && std::ranges::count(group_, value_) == 0;
    Tuples steps;
    Tuples ends;
    for (const auto& [group, members] : shared ? Items{{Tuple{}, in_any_group}} : items) {
      std::int64_t place = 0;
      for (const Tuple& item : in_order(members)) {
        steps.insert(joined(joined(group, {integer_term(place), integer_term(place + 1)}), item));
        ++place;
      }
      ends.insert(joined(group, {integer_term(place)}));
    }
    const Patterns key = shared ? Patterns{} : group_;
    return {holds(add_table("order", key.size() + 2 + ranging_.size(), steps),
                  joined(joined(key, {before, after}), ranging_)),
            holds(add_table("end", key.size() + 1, ends), joined(key, {after}))};
  }

  // Conditions that bind the variables of the group.
  std::vector<Literal> any_group() {
    if (group_.empty()) return {};
    if (!group_table_) group_table_ = add_table("group", group_.size(), groups_);
    return {holds(*group_table_, group_)};
  }

  [[nodiscard]] Literal of_group(RelationId relation, const Patterns& rest) const {
    return holds(relation, joined(group_, rest));
  }
  [[nodiscard]] Literal result(const Pattern& value) const { return of_group(aggregate_.relation, {value}); }

  RelationId add_relation(const char* part, std::size_t arity_beside_group) {
    return draft_.add_relation(name_ + "_" + part, group_.size() + arity_beside_group);
  }
  RelationId add_table(const char* part, std::size_t arity, const Tuples& tuples) {
    return draft_.add_table(name_ + "_" + part, arity, tuples, aggregate_.span);
  }
  void add_rule(Literal head, std::vector<Literal> body) {
    draft_.add_rule(scope_, std::move(head), std::move(body));
  }

  const Aggregate& aggregate_;
  Draft& draft_;
  Possibilities& possible_;
  std::string name_;
  Rule scope_;
  Literal member_;
  Pattern value_;
  Patterns group_;
  Patterns ranging_;
  Tuples groups_;
  std::optional<RelationId> group_table_;
};

}  // namespace

void define_aggregate(const Aggregate& aggregate, Draft& draft, Possibilities& possible,
                      ArithmeticTables& arithmetic) {
  if (aggregate.useful.empty()) return;
  if (possible.program().relations[aggregate.literal.relation].timing == gdl::Timing::fixed) {
    draft.count_table_facts(aggregate.useful.size(), aggregate.span);
    return draft.add_facts(aggregate.relation, aggregate.useful);
  }
  Definition definition(aggregate, draft, possible);
  switch (aggregate.literal.kind) {
    case Kind::several: return definition.define_several();
    case Kind::min: return definition.define_extreme(false);
    case Kind::max: return definition.define_extreme(true);
    default: return definition.define_total(arithmetic);
  }
}

}  // namespace ludex::exporting
