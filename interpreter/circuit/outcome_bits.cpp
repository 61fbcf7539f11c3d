#include "interpreter/circuit/outcome_bits.h"

#include "gdl/program.h"

namespace ludex::circuit {

GoalBits encode_goal(Circuit& circuit, const Outcomes& goals, const TermStore& terms) {
  std::vector<std::pair<Signal, std::uint64_t>> values;
  Signals invalid;
  for (std::size_t index = 0; index < goals.terms.size(); ++index) {
    const std::optional<int> value = gdl::goal_value(goals.terms[index], terms);
    values.emplace_back(goals.signals[index], value.value_or(0));
    if (!value) invalid.push_back(goals.signals[index]);
  }
  Signals bits = one_of_constants(circuit, values).bits;
  bits.resize(goal_bits);
  return {std::move(bits), !circuit.any(goals.signals), several(circuit, goals.signals),
          circuit.any(invalid)};
}

}  // namespace ludex::circuit
