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
  for (std::size_t index = 0; index < std::bit_width(total.largest); ++index) {
    const SumAndCarry column = add_bits(circuit, a.bit(index), b.bit(index), carry);
    total.bits.push_back(column.sum);
    carry = column.carry;
  }
  return total;
}

// Carry-save addition: about one full adder for each bit, with few values alive at a time.
Number sum(Circuit& circuit, const std::vector<Number>& numbers) {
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
