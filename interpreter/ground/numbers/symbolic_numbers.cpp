#include "interpreter/ground/numbers/symbolic_numbers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"

namespace ludex::relational {

using Kind = gdl::Literal::Kind;

circuit::Signals conditions_of(std::span<const Contribution> contributions) {
  circuit::Signals conditions;
  for (const Contribution& contribution : contributions) conditions.push_back(contribution.condition);
  return conditions;
}

Term SymbolicNumbers::add_entry() {
  // Its memory is that of many tuples.
  constexpr std::uint64_t work_of_a_number = 60;
  meter_.spend(work_of_a_number);
  entries_.emplace_back();
  return Term{static_cast<std::uint32_t>(first_symbolic_number + entries_.size() - 1)};
}

Term SymbolicNumbers::calculate(Kind operation, Term a, Term b) {
  const auto [entry, added] = calculations_.try_emplace({operation, a, b});
  if (added) define(entry->second = add_entry(), {operation, {{a}, {b}}});
  return entry->second;
}

Term SymbolicNumbers::given_by(const gdl::Literal& literal, std::vector<Term> key) {
  const auto [entry, added] = given_.try_emplace({&literal, std::move(key)});
  if (added) entry->second = add_entry();
  return entry->second;
}

void SymbolicNumbers::define(Term number, SymbolicNumber definition) {
  SymbolicNumber& known = entries_[index_of(number)].number;
  if (known.kind != definition.kind || known.contributions.size() != definition.contributions.size()) {
    for (const Contribution& contribution : definition.contributions) link(number, contribution.value);
    mark_stale(number);
  }
  known = std::move(definition);
}

void SymbolicNumbers::contribute(Term number, Contribution contribution) {
  entries_[index_of(number)].number.contributions.push_back(contribution);
  link(number, contribution.value);
  mark_stale(number);
}

void SymbolicNumbers::set_conditions(Term number, const circuit::Signals& conditions) {
  auto condition = conditions.begin();
  for (Contribution& contribution : entries_[index_of(number)].number.contributions)
    contribution.condition = *condition++;
}

void SymbolicNumbers::link(Term number, Term input) {
  // Expressions are walked by recursion.
  constexpr std::size_t most_depth = 1000;
  if (!is_symbolic(input)) return;
  Entry& used = entries_[index_of(input)];
  if (used.users.empty() || used.users.back() != number) used.users.push_back(number);
  std::size_t& depth = entries_[index_of(number)].depth;
  depth = std::max(depth, used.depth + 1);
  if (depth > most_depth)
    throw LimitError(fmt::format("a calculation has more than the limit of {} steps", most_depth));
}

void SymbolicNumbers::mark_stale(Term number) {
  Entry& entry = entries_[index_of(number)];
  if (std::exchange(entry.stale, true)) return;
  for (const Term user : entry.users) mark_stale(user);
}

const ValueSet& SymbolicNumbers::values(Term number) {
  if (is_integer(number)) {
    ValueSet& constant = constants_[number];
    if (constant.empty()) constant = ValueSet::only(integer_value(number));
    return constant;
  }
  Entry& entry = entries_[index_of(number)];
  if (!entry.stale) return entry.values;
  const ValueSet found = work_out(entry.number);
  if (!found.empty() && std::max(-found.lowest(), found.highest()) > largest_integer) {
    throw LimitError(
        fmt::format("by the ranges of its numbers, a calculation might pass the limit of +-{}; "
                    "narrow the vars that it uses",
                    largest_integer));
  }
  entry.values = entry.values.with(found);
  entry.stale = false;
  return entry.values;
}

ValueSet SymbolicNumbers::values_of_any(std::span<const Contribution> contributions) {
  std::vector<ValueSet::Run> runs;
  for (const Contribution& contribution : contributions) {
    if (is_symbolic(contribution.value)) {
      std::ranges::copy(values(contribution.value).runs(), std::back_inserter(runs));
    } else if (const std::int64_t value = integer_value(contribution.value);
               !runs.empty() && runs.back().last + 1 == value) {
      runs.back().last = value;
    } else {
      runs.push_back({value, value});
    }
  }
  meter_.spend(1 + contributions.size() / 32 + runs.size() / 2);
  return ValueSet(std::move(runs));
}

// Sets of values miss that x * x and max(x, 0 - x), which is abs(x), have one x.
bool SymbolicNumbers::is_never_negative(const SymbolicNumber& operation) const {
  const Term a = operation.contributions[0].value;
  const Term b = operation.contributions[1].value;
  if (operation.kind == Kind::multiply) return a == b;
  const auto negation = calculations_.find({Kind::subtract, integer_term(0), a});
  return operation.kind == Kind::larger && negation != calculations_.end() && negation->second == b;
}

ValueSet SymbolicNumbers::work_out(const SymbolicNumber& number) {
  const std::vector<Contribution>& inputs = number.contributions;
  if (number.kind == Kind::holds || number.kind == Kind::min || number.kind == Kind::max)
    return values_of_any(inputs);
  if (number.kind == Kind::sum) {
    ValueSet totals = ValueSet::only(0);
    for_each_group(inputs, [&](std::span<const Contribution> group) {
      totals = results_of(Kind::add, totals, values_of_any(group).with(ValueSet::only(0)), meter_);
    });
    return totals;
  }
  const ValueSet& a = values(inputs[0].value);
  ValueSet results = results_of(number.kind, a, values(inputs[1].value), meter_);
  if (results.empty() || results.lowest() >= 0 || !is_never_negative(number)) return results;
  return results.without(ValueSet({{results.lowest(), -1}}));
}

bool SymbolicNumbers::may_hold(Kind test, Term a, Term b) {
  if (!is_numeric(a) || !is_numeric(b)) return test == (a == b ? Kind::same : Kind::distinct);
  if (a == b) return test == Kind::same || test == Kind::at_most;
  const ValueSet& left = values(a);
  const ValueSet& right = values(b);
  if (left.empty() || right.empty()) return false;
  if (test == Kind::distinct) return true;
  if (test != Kind::same) return left.lowest() + (test == Kind::less ? 1 : 0) <= right.highest();
  if (left.size() == 1) return right.contains(left.lowest());
  if (right.size() == 1) return left.contains(right.lowest());
  return left.lowest() <= right.highest() && right.lowest() <= left.highest();
}

}  // namespace ludex::relational
