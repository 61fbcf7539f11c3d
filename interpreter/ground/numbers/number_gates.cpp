#include "interpreter/ground/numbers/number_gates.h"

#include <algorithm>
#include <ranges>

#include "gdl/arithmetic.h"
#include "interpreter/ground/numbers/parity.h"

namespace ludex::relational {

using circuit::LinearForm;
using circuit::Signal;
using Kind = gdl::Literal::Kind;

namespace {

// It needs no carries.
LinearForm lowest_bit(circuit::Circuit& circuit, const LinearForm& number) {
  std::vector<circuit::RankedSignal> odd;
  for (const auto& [signal, weight] : number.weights) {
    if (weight % 2 != 0) odd.emplace_back(signal.node(), signal);
  }
  std::ranges::sort(odd);
  return LinearForm::of_bits({circuit::parity_of(circuit, odd).inverted_if(number.constant % 2 != 0)}, 0);
}

}  // namespace

const LinearForm& NumberGates::form(Term number) {
  if (const auto known = forms_.find(number); known != forms_.end()) return known->second;
  const ValueSet& values = numbers_.values(number);
  LinearForm made;
  if (values.size() == 1) made = LinearForm::of(values.lowest());
  if (values.size() > 1) made = make_form(number).within(values.lowest(), values.highest());
  meter_.spend(1 + made.weights.size());
  return forms_[number] = std::move(made);
}

NumberGates::Alternatives NumberGates::alternatives(std::span<const Contribution> contributions) {
  Alternatives found;
  for (const Contribution& contribution : contributions) {
    if (contribution.condition != circuit::never)
      found.push_back({contribution.condition, form(contribution.value)});
  }
  return found;
}

LinearForm NumberGates::make_form(Term number) {
  const SymbolicNumber& definition = numbers_[number];
  const Kind kind = definition.kind;
  if (kind == Kind::holds) return arithmetic_.one_of(alternatives(definition.contributions));
  if (kind == Kind::min || kind == Kind::max || kind == Kind::smaller || kind == Kind::larger)
    return extreme(definition);
  if (kind == Kind::sum) {
    std::vector<LinearForm> parts;
    for_each_group(definition.contributions, [&](std::span<const Contribution> group) {
      parts.push_back(arithmetic_.one_or_zero(alternatives(group)));
    });
    return LinearForm::total(parts);
  }
  const LinearForm& a = form(definition.contributions[0].value);
  const LinearForm& b = form(definition.contributions[1].value);
  if (kind == Kind::add) return a + b;
  if (kind == Kind::subtract) return a - b;
  if (kind == Kind::multiply) return arithmetic_.multiply(a, b);
  if (kind == Kind::modulo && b.weights.empty() && b.constant == 2) return lowest_bit(circuit_, a);
  const circuit::BinaryArithmetic::Division division = arithmetic_.divide(a, b);
  return kind == Kind::divide ? division.quotient : division.remainder;
}

LinearForm NumberGates::extreme(const SymbolicNumber& number) {
  const bool largest = number.kind == Kind::max || number.kind == Kind::larger;
  LinearForm best;
  Signal found = circuit::never;
  for (const auto& [condition, value] : alternatives(number.contributions)) {
    if (found == circuit::never) {
      best = value;
    } else {
      const Signal better = arithmetic_.at_least(largest ? value - best : best - value, 0);
      // Where the other is sure to be there, each is taken only on the right side of it, which saves bits.
      const auto bounded = [&](const LinearForm& taken, const LinearForm& other, Signal other_is_there) {
        if (other_is_there != circuit::always) return taken;
        return largest ? taken.within(other.lowest, taken.highest)
                       : taken.within(taken.lowest, other.highest);
      };
      best = arithmetic_.choose(circuit_.both(condition, circuit_.either(!found, better)),
                                bounded(value, best, found), bounded(best, value, condition));
    }
    found = circuit_.either(found, condition);
  }
  return best;
}

bool NumberGates::is_one_hot(Term number) {
  if (is_integer(number)) return true;
  if (const auto known = is_one_hot_.find(number); known != is_one_hot_.end()) return known->second;
  const SymbolicNumber& definition = numbers_[number];
  const bool one_hot = (definition.kind == Kind::holds || suits_a_table(number)) &&
                       std::ranges::all_of(definition.contributions, [&](const Contribution& input) {
                         return is_one_hot(input.value);
                       });
  return is_one_hot_[number] = one_hot;
}

// Whether it is an operation with so few pairs of values that a gate for each costs less than encoding the
// operands and decoding the result.
bool NumberGates::suits_a_table(Term number) {
  constexpr std::int64_t gates_to_encode = 2;
  constexpr std::int64_t gates_to_decode = 2;
  const SymbolicNumber& definition = numbers_[number];
  if (definition.kind < Kind::add || definition.kind > Kind::larger) return false;
  std::int64_t pairs = 1;
  std::int64_t in_binary = gates_to_decode * numbers_.values(number).size();
  for (const Contribution& operand : definition.contributions) {
    const std::int64_t values = numbers_.values(operand.value).size();
    pairs *= values;
    if (is_one_hot(operand.value)) in_binary += gates_to_encode * values;
  }
  return pairs <= in_binary;
}

const OneHot& NumberGates::one_hot(Term number) {
  if (const auto known = one_hots_.find(number); known != one_hots_.end()) return known->second;
  OneHot made = make_one_hot(number);
  return one_hots_[number] = std::move(made);
}

OneHot NumberGates::make_one_hot(Term number) {
  if (is_integer(number)) return {{integer_value(number), circuit::always}};
  const SymbolicNumber& definition = numbers_[number];
  const std::vector<Contribution>& inputs = definition.contributions;
  std::map<std::int64_t, circuit::Signals> ways;
  const auto add = [&](std::optional<std::int64_t> value, Signal a, Signal b) {
    meter_.spend(4);
    if (value) ways[*value].push_back(circuit_.both(a, b));
  };
  if (definition.kind == Kind::holds) {
    for (const Contribution& input : inputs) {
      for (const auto& [value, signal] : one_hot(input.value)) add(value, input.condition, signal);
    }
  } else if (suits_a_table(number)) {
    for (const auto& [a, first] : one_hot(inputs[0].value)) {
      for (const auto& [b, second] : one_hot(inputs[1].value))
        add(gdl::calculate(definition.kind, a, b), first, second);
    }
  } else {
    numbers_.values(number).for_each(
        [&](std::int64_t value) { add(value, has_value(number, value), circuit::always); });
  }
  OneHot signals;
  for (auto& [value, conditions] : ways) signals[value] = circuit_.any(std::move(conditions));
  return signals;
}

Signal NumberGates::has_value(Term number, std::int64_t value) {
  if (!numbers_.values(number).contains(value)) return circuit::never;
  if (is_one_hot(number) || suits_a_table(number)) {
    const OneHot& signals = one_hot(number);
    const auto found = signals.find(value);
    return found == signals.end() ? circuit::never : found->second;
  }
  return arithmetic_.equals(form(number), value);
}

Signal NumberGates::at_least(Term number, std::int64_t threshold) {
  if (!is_one_hot(number)) return arithmetic_.at_least(form(number), threshold);
  const OneHot& signals = one_hot(number);
  if (signals.empty() || signals.begin()->first >= threshold) return circuit::always;
  const auto [entry, added] = thermometers_.try_emplace(number);
  OneHot& thermometer = entry->second;
  if (added) {
    Signal so_far = circuit::never;
    for (const auto& [value, signal] : std::views::reverse(signals))
      thermometer[value] = so_far = circuit_.either(so_far, signal);
  }
  const auto found = thermometer.lower_bound(threshold);
  return found == thermometer.end() ? circuit::never : found->second;
}

Signal NumberGates::equal(Term a, Term b) {
  if (a == b) return circuit::always;
  if (!numbers_.may_hold(Kind::same, a, b)) return circuit::never;
  if (is_integer(a)) return has_value(b, integer_value(a));
  if (is_integer(b)) return has_value(a, integer_value(b));
  const LinearForm& left = form(a);
  return arithmetic_.is_zero(left - form(b));
}

Signal NumberGates::compare(Kind test, Term a, Term b) {
  if (!numbers_.may_hold(test, a, b)) return circuit::never;
  if (test == Kind::same || test == Kind::distinct) return equal(a, b).inverted_if(test == Kind::distinct);
  const std::int64_t gap = test == Kind::less ? 1 : 0;
  if (is_integer(a)) return at_least(b, integer_value(a) + gap);
  if (is_integer(b)) return !at_least(a, integer_value(b) - gap + 1);
  const LinearForm& left = form(a);
  return arithmetic_.at_least(form(b) - left, gap);
}

circuit::PointBits NumberGates::encode_points(const circuit::Outcomes& points) {
  // Terms that differ may still have the same value.
  circuit::Signals different;
  std::vector<std::size_t> symbolic;
  for (std::size_t index = 0; index < points.terms.size(); ++index) {
    if (is_symbolic(points.terms[index])) symbolic.push_back(index);
  }
  for (std::size_t index = 0; index < points.terms.size(); ++index) {
    circuit::Signals conditions = {points.signals[index]};
    for (const std::size_t other : symbolic) {
      if (other == index) break;
      meter_.spend();
      const Signal same = equal(points.terms[index], points.terms[other]);
      conditions.push_back(!circuit_.both(points.signals[other], same));
    }
    different.push_back(circuit_.all(std::move(conditions)));
  }
  const Signal just_one = !circuit::several(circuit_, different);
  std::vector<Contribution> numeric;
  for (std::size_t index = 0; index < points.terms.size(); ++index) {
    if (is_numeric(points.terms[index]))
      numeric.push_back({points.terms[index], circuit_.both(points.signals[index], just_one)});
  }
  const Signal given = circuit_.any(conditions_of(numeric));
  const auto [excess, lowest] = arithmetic_.in_binary(arithmetic_.one_of(alternatives(numeric)), given);
  return {excess.bits, static_cast<std::int32_t>(lowest), given};
}

}  // namespace ludex::relational
