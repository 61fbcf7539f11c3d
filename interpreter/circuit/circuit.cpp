#include "interpreter/circuit/circuit.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/assert.h"

namespace ludex::circuit {

Circuit::Circuit() : nodes_{{Gate::constant, 0, 0}}, buckets_(64) {}

Signal Circuit::input(Slot slot) {
  if (slot >= inputs_.size()) inputs_.resize(slot + 1);
  if (inputs_[slot] == never) {
    inputs_[slot] = Signal(static_cast<Node>(nodes_.size()), false);
    nodes_.push_back({Gate::input, slot, 0});
  }
  return inputs_[slot];
}

Signal Circuit::all(Signals signals) {
  std::erase(signals, always);
  std::sort(signals.begin(), signals.end());
  signals.erase(std::unique(signals.begin(), signals.end()), signals.end());
  if (signals.empty()) return always;
  const auto contradict = [](Signal a, Signal b) { return a.node() == b.node(); };
  if (signals.front() == never || std::ranges::adjacent_find(signals, contradict) != signals.end())
    return never;
  return signals.size() == 1 ? signals.front() : intern(Gate::conjunction, signals);
}

Signal Circuit::any(Signals signals) {
  for (Signal& signal : signals) signal = !signal;
  return !all(std::move(signals));
}

Signal Circuit::both(Signal a, Signal b) {
  if (b < a) std::swap(a, b);
  if (a == never || a == !b) return never;
  if (a == always || a == b) return b;
  return intern(Gate::conjunction, std::array{a, b});
}

Signal Circuit::differ(Signal a, Signal b) {
  if (b < a) std::swap(a, b);
  const bool inverted = a.inverted() != b.inverted();
  if (a.node() == b.node()) return never.inverted_if(inverted);
  if (a.is_constant()) return {b.node(), inverted};
  return intern(Gate::parity, std::array{Signal(a.node(), false), Signal(b.node(), false)})
      .inverted_if(inverted);
}

Signal Circuit::choose(Signal test, Signal if_true, Signal if_false) {
  if (if_true == if_false) return if_true;
  if (if_true == always) return either(test, if_false);
  if (if_false == always) return either(!test, if_true);
  const Signal taken = both(test, if_true);
  return either(taken, both(!test, if_false));
}

Signal Circuit::recall() { return add(Gate::recall, std::array{never}); }

Signal Circuit::add(Gate gate, std::span<const Signal> fanins) {
  // Every traversal relies on a gate coming after its inputs.
  LUDEX_SLOW_ASSERT(std::ranges::all_of(fanins, [&](Signal fanin) { return fanin.node() < nodes_.size(); }));
  nodes_.push_back(
      {gate, static_cast<std::uint32_t>(fanins_.size()), static_cast<std::uint32_t>(fanins.size())});
  fanins_.insert(fanins_.end(), fanins.begin(), fanins.end());
  return {static_cast<Node>(nodes_.size() - 1), false};
}

// The bucket that holds this gate, or else the empty one where it belongs.
Node& Circuit::bucket_for(Gate gate, std::span<const Signal> fanins) {
  auto hash = static_cast<std::uint64_t>(gate);
  for (const Signal fanin : fanins) hash = (std::rotl(hash, 23) ^ fanin.code()) * 0x9E37'79B9'7F4A'7C15ULL;
  for (std::size_t bucket = hash >> 32U;; ++bucket) {
    Node& node = buckets_[bucket & (buckets_.size() - 1)];
    if (node == 0 || (nodes_[node].gate == gate && std::ranges::equal(this->fanins(node), fanins)))
      return node;
  }
}

Signal Circuit::intern(Gate gate, std::span<const Signal> fanins) {
  if (nodes_.size() * 2 > buckets_.size()) {
    buckets_.assign(std::bit_ceil(nodes_.size() * 4), 0);
    for (Node node = 1; node < nodes_.size(); ++node) {
      const Gate kind = nodes_[node].gate;
      if (kind == Gate::conjunction || kind == Gate::parity) bucket_for(kind, this->fanins(node)) = node;
    }
  }
  Node& node = bucket_for(gate, fanins);
  if (node == 0) node = add(gate, fanins).node();
  return {node, false};
}

}  // namespace ludex::circuit
