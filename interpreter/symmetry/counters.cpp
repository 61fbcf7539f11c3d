#include "interpreter/symmetry/counters.h"

namespace ludex::symmetry {

using circuit::Gate;
using circuit::Node;
using circuit::Signal;

Counters::Counters(const circuit::Circuit& circuit, const circuit::Cone& cone)
    : circuit_(circuit), partials_(circuit.size()) {
  for (const Node node : cone.nodes) {
    const std::span<const Signal> fanins = circuit.fanins(node);
    if (circuit.gate(node) != Gate::conjunction || fanins.size() != 2) continue;
    // A loop keeps its recalls, which say that it rises from false.
    if (cone.loop_of[node] != circuit::Cone::no_loop) continue;
    partials_[node] = conjoin(fanins[0], fanins[1]);
    count_extra(partials_[node]);
  }
}

std::uint32_t Counters::set_with(std::uint32_t rest, Node last) {
  const auto [entry, added] = set_numbers_.try_emplace({rest, last}, sets_.size());
  if (added) {
    sets_.push_back(
        {rest, last, sets_[rest].size + 1, sets_[rest].has_gates || circuit_.gate(last) != Gate::input});
  }
  return entry->second;
}

Counters::Partial Counters::partial_of(Signal signal) const {
  Partial partial = partials_[signal.node()];
  if (signal.inverted()) {
    partial.without ^= counts_of(partial.set);
    partial.with ^= counts_of(partial.set);
  }
  return partial;
}

Counters::Partial Counters::conjoin(Signal a, Signal b) {
  Partial first = partial_of(a);
  Partial second = partial_of(b);
  if (first.set != 0 && first.set == second.set &&
      (first.extra == second.extra || first.extra == 0 || second.extra == 0)) {
    return {first.set, std::max(first.extra, second.extra), first.without & second.without,
            first.with & second.with};
  }
  // The longer count goes on, and takes in the other signal. Of two alike, a new one starts.
  const auto length = [&](const Partial& partial) {
    const MemberSet& set = sets_[partial.extra == 0 ? partial.set : 0];
    return set.size + (set.has_gates ? most_members : 0);
  };
  if (length(first) == length(second)) {
    const ByCount holds(a.inverted() ? 1 : 2);
    first = {set_with(0, a.node()), 0, holds, holds};
  } else if (length(first) < length(second)) {
    first = second;
    b = a;
  }
  first.extra = b.node();
  (b.inverted() ? first.with : first.without).reset();
  return first;
}

// The extra node joins the set if it does just what one more of the set would.
void Counters::count_extra(Partial& partial) {
  if (partial.extra == 0 || sets_[partial.set].size == most_members) return;
  const ByCount below_all = counts_of(partial.set) >> 1U;
  if ((partial.with & below_all) != partial.without >> 1U) return;
  const ByCount holds = partial.without | partial.with << 1U;
  partial = {set_with(partial.set, partial.extra), 0, holds, holds};
}

std::optional<Counters::Counter> Counters::at(Node node) const {
  const Partial& partial = partials_[node];
  const std::size_t size = sets_[partial.set].size;
  if (partial.extra != 0 || size < 3) return std::nullopt;
  for (const ByCount& holds : {partial.with, partial.with ^ counts_of(partial.set)}) {
    if (holds.count() == 1 && (holds[0] || holds[size])) return std::nullopt;
  }
  Counter counter{{}, partial.with};
  for (std::uint32_t set = partial.set; set != 0; set = sets_[set].rest)
    counter.members.push_back(sets_[set].last);
  return counter;
}

}  // namespace ludex::symmetry
