#include "interpreter/circuit/number.h"

#include <algorithm>
#include <bit>

namespace ludex::circuit {
namespace {

struct SumAndCarry {
  Signal sum;
  Signal carry;
};

SumAndCarry add_bits(Circuit& circuit, Signal a, Signal b, Signal c) {
  const Signal odd = circuit.differ(a, b);
  const Signal generated = circuit.both(a, b);
  const Signal carry = circuit.either(generated, circuit.both(odd, c));
  return {circuit.differ(odd, c), carry};
}

// The order of just two terms leaves no trace in their adder.
void note_sum(Circuit& circuit, const std::vector<Number>& parts, const Number& total, Node first_gate) {
  WeightedSum noted{{}, total.bits, first_gate};
  for (const Number& part : parts) {
    for (std::size_t index = 0; index < part.bits.size(); ++index) {
      if (part.bits[index] != never) noted.terms.emplace_back(part.bits[index], std::uint64_t{1} << index);
    }
  }
  if (noted.terms.size() > 2 && circuit.size() > first_gate) circuit.note(std::move(noted));
}

}  // namespace

Number Number::constant_if(Signal condition, std::uint64_t value) {
  Number number{{}, condition == never ? 0 : value};
  for (std::uint64_t rest = number.largest; rest != 0; rest /= 2) {
    number.bits.push_back(rest % 2 != 0 ? condition : never);
  }
  return number;
}

void Number::limit_to(std::uint64_t bound) {
  largest = std::min(largest, bound);
  bits.resize(std::bit_width(largest));
}

void Number::widen_to(std::uint64_t bound) {
  largest = std::max(largest, bound);
  bits.resize(std::bit_width(largest));
}

Number add(Circuit& circuit, const Number& a, const Number& b) {
  Number total{{}, a.largest + b.largest};
  Signal carry = never;
  for (std::size_t index = 0; index < static_cast<std::size_t>(std::bit_width(total.largest)); ++index) {
    const SumAndCarry column = add_bits(circuit, a.bit(index), b.bit(index), carry);
    total.bits.push_back(column.sum);
    carry = column.carry;
  }
  return total;
}

// Carry-save addition: about one full adder for each bit, with few values alive at a time.
Number sum(Circuit& circuit, const std::vector<Number>& numbers) {
  const auto first_gate = static_cast<Node>(circuit.size());
  Number total;
  for (const Number& number : numbers) total.largest += number.largest;
  std::vector<Signals> columns(std::bit_width(total.largest));
  const auto put = [&](std::size_t index, Signal bit) {
    for (; index < columns.size() && bit != never; ++index) {
      Signals& column = columns[index];
      if (column.size() < 2) return column.push_back(bit);
      const SumAndCarry added = add_bits(circuit, column[0], column[1], bit);
      column = {added.sum};
      bit = added.carry;
    }
  };
  for (const Number& number : numbers) {
    for (std::size_t index = 0; index < number.bits.size(); ++index) put(index, number.bits[index]);
  }
  for (std::size_t index = 0; index < columns.size(); ++index) {
    columns[index].resize(2);
    const SumAndCarry added = add_bits(circuit, columns[index][0], columns[index][1], never);
    total.bits.push_back(added.sum);
    put(index + 1, added.carry);
  }
  note_sum(circuit, numbers, total, first_gate);
  return total;
}

Number masked(Circuit& circuit, Signal condition, Number number) {
  if (condition == never) return {};
  for (Signal& bit : number.bits) bit = circuit.both(condition, bit);
  return number;
}

Number one_of(Circuit& circuit, const std::vector<Number>& numbers) {
  Number result;
  for (const Number& number : numbers) result.widen_to(number.largest);
  for (std::size_t index = 0; index < result.bits.size(); ++index) {
    Signals ways;
    for (const Number& number : numbers) ways.push_back(number.bit(index));
    result.bits[index] = circuit.any(std::move(ways));
  }
  return result;
}

Number one_of_constants(Circuit& circuit, const std::vector<std::pair<Signal, std::uint64_t>>& constants) {
  Number result;
  for (const auto& [signal, value] : constants) result.widen_to(value);
  // Values that agree in a digit of this many bits are joined first, so that each is read once for each
  // digit.
  constexpr std::size_t widest_digit = 4;
  const std::size_t digits = (result.bits.size() + widest_digit - 1) / widest_digit;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const std::size_t first = digit * result.bits.size() / digits;
    const std::size_t width = (digit + 1) * result.bits.size() / digits - first;
    std::vector<Signals> by_digit(std::size_t{1} << width);
    for (const auto& [signal, value] : constants)
      by_digit[(value >> first) % by_digit.size()].push_back(signal);
    std::vector<Signals> by_bit(width);
    for (std::size_t value = 1; value < by_digit.size(); ++value) {
      const Signal has_digit = circuit.any(std::move(by_digit[value]));
      for (std::size_t bit = 0; bit < width; ++bit) {
        if ((value >> bit) % 2 != 0) by_bit[bit].push_back(has_digit);
      }
    }
    for (std::size_t bit = 0; bit < width; ++bit)
      result.bits[first + bit] = circuit.any(std::move(by_bit[bit]));
  }
  return result;
}

Signal several(Circuit& circuit, const Signals& signals) {
  Signal one = never;
  Signal two = never;
  for (const Signal signal : signals) {
    two = circuit.either(two, circuit.both(one, signal));
    one = circuit.either(one, signal);
  }
  return two;
}

Signal equals(Circuit& circuit, const Number& number, std::uint64_t value) {
  if (value > number.largest) return never;
  // From the top bit down, so that tests for neighbouring values share their gates.
  Signal equal = always;
  for (std::size_t index = number.bits.size(); index-- > 0;) {
    equal = circuit.both(equal, number.bits[index].inverted_if((value >> index) % 2 == 0));
  }
  return equal;
}

Signal at_least(Circuit& circuit, const Number& number, std::int64_t value) {
  if (value <= 0) return always;
  if (static_cast<std::uint64_t>(value) > number.largest) return never;
  Signal enough = always;
  for (std::size_t index = 0; index < number.bits.size(); ++index) {
    const Signal bit = number.bits[index];
    enough = (value >> index) % 2 != 0 ? circuit.both(bit, enough) : circuit.either(bit, enough);
  }
  return enough;
}

Difference subtract(Circuit& circuit, const Number& a, const Number& b) {
  Difference difference{{{}, a.largest}, never};
  for (std::size_t index = 0; index < std::max(a.bits.size(), b.bits.size()); ++index) {
    const SumAndCarry column = add_bits(circuit, !a.bit(index), b.bit(index), difference.negative);
    difference.value.bits.push_back(!column.sum);
    difference.negative = column.carry;
  }
  difference.value.limit_to(a.largest);
  return difference;
}

// Long division.
std::pair<Number, Number> divide(Circuit& circuit, const Number& dividend, const Number& divisor) {
  Number quotient = dividend;
  Number rest;
  for (std::size_t index = dividend.bits.size(); index-- > 0;) {
    rest.bits.insert(rest.bits.begin(), dividend.bits[index]);
    rest.largest = 2 * rest.largest + 1;
    const Difference less = subtract(circuit, rest, divisor);
    quotient.bits[index] = !less.negative;
    rest.limit_to(divisor.largest - 1);
    for (std::size_t bit = 0; bit < rest.bits.size(); ++bit)
      rest.bits[bit] = circuit.choose(less.negative, rest.bits[bit], less.value.bit(bit));
  }
  return {std::move(quotient), std::move(rest)};
}

Number scale(Circuit& circuit, const Number& number, const Signals& fraction) {
  Number product;
  for (const Signal bit : fraction) {
    product = add(circuit, product, masked(circuit, bit, number));
    if (!product.bits.empty()) product.bits.erase(product.bits.begin());
    product.limit_to(product.largest / 2);
  }
  return product;
}

}  // namespace ludex::circuit
