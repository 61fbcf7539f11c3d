#include "interpreter/circuit/outcome_bits.h"

#include <bit>

#include "gdl/program.h"

namespace ludex::circuit {
namespace {

// `values` has one for each of the signals, of which at most one holds.
Signals in_binary(Circuit& circuit, const Signals& signals, const std::vector<std::uint32_t>& values,
                  std::size_t width) {
  Signals bits;
  for (std::size_t bit = 0; bit < width; ++bit) {
    Signals ways;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if ((values[index] >> bit) % 2 != 0) ways.push_back(signals[index]);
    }
    bits.push_back(circuit.any(std::move(ways)));
  }
  return bits;
}

}  // namespace

GoalBits encode_goal(Circuit& circuit, const Outcomes& goals, const TermStore& terms) {
  std::vector<std::uint32_t> values;
  Signals invalid;
  for (std::size_t index = 0; index < goals.terms.size(); ++index) {
    const std::optional<int> value = gdl::goal_value(goals.terms[index], terms);
    values.push_back(value.value_or(0));
    if (!value) invalid.push_back(goals.signals[index]);
  }
  return {in_binary(circuit, goals.signals, values, goal_bits), !circuit.any(goals.signals),
          several(circuit, goals.signals), circuit.any(invalid)};
}

PointBits encode_points(Circuit& circuit, const Outcomes& points) {
  Signals whole;
  std::vector<std::int32_t> numbers;
  for (std::size_t index = 0; index < points.terms.size(); ++index) {
    if (!is_integer(points.terms[index])) continue;
    whole.push_back(points.signals[index]);
    numbers.push_back(integer_value(points.terms[index]));
  }
  numbers.push_back(0);
  const auto [lowest, highest] = std::ranges::minmax(numbers);
  std::vector<std::uint32_t> excesses;
  excesses.reserve(numbers.size());
  for (const std::int32_t number : numbers) excesses.push_back(number - lowest);

  const Signal some = circuit.any(whole);
  const Signal valid = circuit.both(some, !several(circuit, points.signals));
  for (Signal& signal : whole) signal = circuit.both(signal, valid);
  whole.push_back(!valid);
  return {in_binary(circuit, whole, excesses, std::bit_width(static_cast<std::uint32_t>(highest - lowest))),
          lowest};
}

}  // namespace ludex::circuit
