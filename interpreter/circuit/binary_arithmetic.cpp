#include "interpreter/circuit/binary_arithmetic.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ludex::circuit {
namespace {

constexpr std::uint64_t work_of_an_adder = 10;

std::size_t width_of_range(std::int64_t lowest, std::int64_t highest) {
  return std::bit_width(static_cast<std::uint64_t>(highest - lowest));
}

std::int64_t all_ones(std::size_t width) { return (std::int64_t{1} << width) - 1; }

std::int64_t least_total(const LinearForm::Weights& weights) {
  std::int64_t total = 0;
  for (const auto& [signal, weight] : weights) total += std::min<std::int64_t>(weight, 0);
  return total;
}

std::pair<std::int64_t, std::int64_t> bounds_of(
    const std::vector<BinaryArithmetic::Alternative>& alternatives) {
  std::pair bounds(alternatives.front().value.lowest, alternatives.front().value.highest);
  for (const auto& [condition, value] : alternatives)
    bounds = {std::min(bounds.first, value.lowest), std::max(bounds.second, value.highest)};
  return bounds;
}

LinearForm form_of(const Number& number) {
  return LinearForm::of_bits(number.bits, 0).within(0, static_cast<std::int64_t>(number.largest));
}

}  // namespace

// Adders are unsigned, so this counts from the least total: a negative weight adds to it by being absent.
Number BinaryArithmetic::add_up(const LinearForm::Weights& weights, std::uint64_t bias) {
  std::vector<Number> parts;
  for (const auto& [signal, weight] : weights) {
    const auto size = static_cast<std::uint64_t>(std::abs(weight));
    meter_.spend(work_of_an_adder * std::popcount(size));
    parts.push_back(Number::constant_if(signal.inverted_if(weight < 0), size));
  }
  // Last, so that sums which differ only in this share most of their adders.
  if (bias != 0) parts.push_back(Number::constant_if(always, bias));
  return sum(circuit_, parts);
}

BinaryArithmetic::Offset BinaryArithmetic::shared_sum(const LinearForm& form,
                                                      std::optional<std::int64_t> threshold) {
  if (!form.weights.empty() && form.weights.front().second < 0) {
    Offset negated = shared_sum(form * -1, threshold ? std::optional(1 - *threshold) : std::nullopt);
    for (Signal& bit : negated.excess.bits) bit = !bit;
    const std::int64_t largest = all_ones(negated.excess.bits.size());
    return {{std::move(negated.excess.bits), static_cast<std::uint64_t>(largest)}, -negated.lowest - largest};
  }
  meter_.spend(1 + form.weights.size() / 4);
  auto known = sums_.find(form.weights);
  if (known == sums_.end()) {
    const LinearForm range = LinearForm::of(0, form.weights);
    std::int64_t lowest = range.lowest;
    if (threshold) {
      const std::int64_t middle = *threshold - form.constant;
      const auto reach = static_cast<std::uint64_t>(std::max(middle - lowest, range.highest - middle + 1));
      lowest = middle - static_cast<std::int64_t>(std::bit_ceil(reach));
    }
    known = sums_.emplace(form.weights, Offset{add_up(form.weights, range.lowest - lowest), lowest}).first;
  }
  return {known->second.excess, known->second.lowest + form.constant};
}

BinaryArithmetic::Offset BinaryArithmetic::in_binary(const LinearForm& form, Signal given) {
  constexpr std::int64_t roomy = 1 << 29;
  Offset number = shared_sum(form, std::nullopt);
  if (number.lowest < -roomy || number.lowest > 0 || number.excess.largest > roomy) {
    number.lowest = std::min<std::int64_t>(form.lowest, 0);
    number.excess = excess_over(form, number.lowest);
  }
  const Number zero = Number::constant_if(always, -number.lowest);
  number.excess.widen_to(zero.largest);
  for (std::size_t bit = 0; bit < number.excess.bits.size(); ++bit)
    number.excess.bits[bit] = circuit_.choose(given, number.excess.bits[bit], zero.bit(bit));
  return number;
}

Signal BinaryArithmetic::equals(const LinearForm& form, std::int64_t value) {
  if (value < form.lowest || value > form.highest) return never;
  const Offset number = shared_sum(form, std::nullopt);
  meter_.spend(2);
  return value < number.lowest ? never : circuit::equals(circuit_, number.excess, value - number.lowest);
}

Signal BinaryArithmetic::at_least(const LinearForm& form, std::int64_t threshold) {
  if (form.lowest >= threshold) return always;
  if (form.highest < threshold) return never;
  // A factor of every weight would only make more adders.
  std::int64_t factor = 0;
  for (const auto& [signal, weight] : form.weights) factor = std::gcd(factor, weight);
  LinearForm::Weights weights = form.weights;
  for (auto& [signal, weight] : weights) weight /= factor;
  const std::int64_t needed = threshold - form.constant;
  threshold = needed / factor + (needed % factor > 0 ? 1 : 0);

  const Offset number = shared_sum(LinearForm::of(0, std::move(weights)), threshold);
  return circuit::at_least(circuit_, number.excess, threshold - number.lowest);
}

Signal BinaryArithmetic::is_zero(const LinearForm& form) {
  const Signal not_negative = at_least(form, 0);
  return circuit_.both(not_negative, !at_least(form, 1));
}

// The offset is at most the form's lower bound.
Number BinaryArithmetic::excess_over(const LinearForm& form, std::int64_t offset) {
  const std::size_t width = width_of_range(offset, form.highest);
  // A negative bias wraps round, and the carry out of the top is dropped.
  Number excess =
      add_up(form.weights, (form.constant + least_total(form.weights) - offset) & all_ones(width));
  excess.bits.resize(width);
  excess.largest = form.highest - offset;
  return excess;
}

// With no more signals than the number has bits.
LinearForm BinaryArithmetic::compact(const LinearForm& form) {
  if (form.weights.size() <= width_of_range(form.lowest, form.highest)) return form;
  return form_of(excess_over(form, form.lowest)) + LinearForm::of(form.lowest);
}

LinearForm BinaryArithmetic::encode(const std::vector<Alternative>& alternatives, std::int64_t lowest,
                                    std::int64_t highest) {
  std::vector<std::pair<Signal, std::uint64_t>> constants;
  std::vector<Number> parts;
  for (const auto& [condition, value] : alternatives) {
    meter_.spend(value.weights.empty() ? 2 : width_of_range(lowest, highest));
    if (value.weights.empty()) {
      constants.emplace_back(condition, value.constant - lowest);
    } else {
      parts.push_back(masked(circuit_, condition, excess_over(value, lowest)));
    }
  }
  parts.push_back(one_of_constants(circuit_, constants));
  return form_of(circuit::one_of(circuit_, parts)) + LinearForm::of(lowest);
}

LinearForm BinaryArithmetic::one_of(const std::vector<Alternative>& alternatives) {
  if (alternatives.empty()) return {};
  if (alternatives.size() == 1) return alternatives.front().value;
  const auto certain = std::ranges::find(alternatives, always, &Alternative::condition);
  if (certain != alternatives.end()) return certain->value;
  const auto [lowest, highest] = bounds_of(alternatives);
  return encode(alternatives, lowest, highest);
}

LinearForm BinaryArithmetic::one_or_zero(std::vector<Alternative> alternatives) {
  if (alternatives.empty()) return {};
  Signals conditions;
  for (const auto& [condition, value] : alternatives) {
    if (condition == always) return value;
    conditions.push_back(condition);
  }
  if (alternatives.size() == 1)
    return multiply(LinearForm::of_bits(conditions, 0), alternatives.front().value);
  const auto [lowest, highest] = bounds_of(alternatives);
  if (lowest < 0) alternatives.push_back({!circuit_.any(conditions), {}});
  return encode(alternatives, std::min<std::int64_t>(lowest, 0), std::max<std::int64_t>(highest, 0));
}

Signal BinaryArithmetic::disagree(const std::vector<Alternative>& alternatives) {
  if (alternatives.size() < 2) return never;
  const auto [lowest, highest] = bounds_of(alternatives);
  std::vector<Signals> ones(width_of_range(lowest, highest));
  std::vector<Signals> zeros(ones.size());
  for (const auto& [condition, value] : alternatives) {
    const Number excess = excess_over(value, lowest);
    for (std::size_t bit = 0; bit < ones.size(); ++bit) {
      ones[bit].push_back(circuit_.both(condition, excess.bit(bit)));
      zeros[bit].push_back(circuit_.both(condition, !excess.bit(bit)));
    }
  }
  Signals mixed;
  for (std::size_t bit = 0; bit < ones.size(); ++bit) {
    const Signal one = circuit_.any(std::move(ones[bit]));
    mixed.push_back(circuit_.both(one, circuit_.any(std::move(zeros[bit]))));
  }
  return circuit_.any(std::move(mixed));
}

LinearForm BinaryArithmetic::choose(Signal test, const LinearForm& if_true, const LinearForm& if_false) {
  return one_of({{test, if_true}, {!test, if_false}});
}

LinearForm BinaryArithmetic::multiply(const LinearForm& a, const LinearForm& b) {
  if (a.weights.empty()) return b * a.constant;
  if (b.weights.empty()) return a * b.constant;
  const LinearForm left = compact(a);
  const LinearForm right = compact(b);
  meter_.spend(2 * left.weights.size() * right.weights.size());
  LinearForm::Weights weights = (right * left.constant).weights;
  for (const auto& [signal, weight] : left.weights) {
    weights.emplace_back(signal, weight * right.constant);
    for (const auto& [other, factor] : right.weights)
      weights.emplace_back(circuit_.both(signal, other), weight * factor);
  }
  const auto [lowest, highest] =
      std::minmax({a.lowest * b.lowest, a.lowest * b.highest, a.highest * b.lowest, a.highest * b.highest});
  return LinearForm::of(left.constant * right.constant, std::move(weights)).within(lowest, highest);
}

BinaryArithmetic::Division BinaryArithmetic::divide(const LinearForm& dividend, const LinearForm& divisor) {
  const LinearForm minus_one = LinearForm::of(-1);
  const auto not_below = [](const LinearForm& form, std::int64_t low) {
    return form.within(low, form.highest);
  };
  // a / b is -a / -b, and where a is negative it is -1 - (-1 - a) / b.
  const Signal upright = at_least(divisor, 0);
  const LinearForm below = choose(upright, not_below(divisor, 1), not_below(divisor * -1, 1));
  const LinearForm above = choose(upright, dividend, dividend * -1);
  const Signal positive = at_least(above, 0);
  const LinearForm size = choose(positive, not_below(above, 0), not_below(minus_one - above, 0));

  const Number top = excess_over(size, 0);
  const Number bottom = excess_over(below, 0);
  meter_.spend(2 * work_of_an_adder * top.bits.size() * bottom.bits.size());
  const auto [whole, rest] = circuit::divide(circuit_, top, bottom);
  const LinearForm quotient = form_of(whole).within(0, size.highest / below.lowest);
  const LinearForm remainder = choose(positive, form_of(rest), below + minus_one - form_of(rest));
  return {choose(positive, quotient, minus_one - quotient), choose(upright, remainder, remainder * -1)};
}

}  // namespace ludex::circuit
