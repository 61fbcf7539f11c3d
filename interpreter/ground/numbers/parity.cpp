#include "interpreter/ground/numbers/parity.h"

#include <algorithm>
#include <bit>

namespace ludex::circuit {

Signal parity_of(Circuit& circuit, std::span<const RankedSignal> terms) {
  if (terms.size() < 2) return terms.empty() ? never : terms.front().second;
  const std::uint32_t bit = std::bit_floor(terms.front().first ^ terms.back().first);
  const auto is_low = [&](const RankedSignal& term) { return (term.first & bit) == 0; };
  const auto low = bit == 0 ? 1 : static_cast<std::size_t>(std::ranges::count_if(terms, is_low));
  const Signal left = parity_of(circuit, terms.first(low));
  return circuit.differ(left, parity_of(circuit, terms.subspan(low)));
}

Signal as_parity(Circuit& circuit, Signal signal) {
  const auto negates_a_pair = [&](Signal part) {
    return part.inverted() && circuit.gate(part.node()) == Gate::conjunction &&
           circuit.fanins(part.node()).size() == 2;
  };
  if (!negates_a_pair(signal) || !std::ranges::all_of(circuit.fanins(signal.node()), negates_a_pair))
    return signal;
  const std::span<const Signal> one = circuit.fanins(circuit.fanins(signal.node())[0].node());
  const std::span<const Signal> other = circuit.fanins(circuit.fanins(signal.node())[1].node());
  return one[0] == !other[0] && one[1] == !other[1] ? !circuit.differ(one[0], one[1]) : signal;
}

}  // namespace ludex::circuit
