#include "interpreter/circuit/words/word_netlist.h"

#include <algorithm>

#include "interpreter/circuit/words/flatten.h"

namespace ludex::circuit {
namespace {

Signal input_as_known(Slot slot, const WordInputs& inputs, Circuit& circuit) {
  if (slot < inputs.known_fluents.size())
    return inputs.known_fluents[slot].is_constant() ? inputs.known_fluents[slot] : circuit.input(slot);
  for (const WordInputs::OfRole& role : inputs.roles) {
    if (slot - role.first_slot >= role.possible.size()) continue;
    if (!role.possible[slot - role.first_slot]) return never;
    const auto first = std::ranges::find(role.possible, true);
    if (std::find(first + 1, role.possible.end(), true) == role.possible.end()) return always;
  }
  return circuit.input(slot);
}

std::vector<OneHotGroup> groups_of(const WordInputs& inputs) {
  std::vector<OneHotGroup> groups;
  for (const WordInputs::OfRole& role : inputs.roles) {
    OneHotGroup group;
    for (Slot move = 0; move < role.possible.size(); ++move) {
      if (role.possible[move]) group.push_back(role.first_slot + move);
    }
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  return groups;
}

bool has_idle_recall(const Netlist& netlist) {
  const Cone cone(netlist.circuit, netlist.outputs);
  return std::ranges::any_of(cone.nodes, [&](Node node) {
    return netlist.circuit.gate(node) == Gate::recall && cone.loop_of[node] == Cone::no_loop;
  });
}

}  // namespace

template <class Self, class Visit>
void WordNetlist::for_each_root(Self& self, const Visit& visit) {
  for (auto* groups : {&self.outputs.results, &self.outputs.lists}) {
    for (auto& group : *groups) std::ranges::for_each(group, visit);
  }
  for (auto& sum : self.sums) {
    for (auto& term : sum.terms) visit(term.first);
  }
}

Signals WordNetlist::roots() const {
  Signals signals;
  for_each_root(*this, [&](Signal signal) { signals.push_back(signal); });
  return signals;
}

void WordNetlist::set_roots(const Signals& signals) {
  auto next = signals.begin();
  for_each_root(*this, [&](Signal& root) { root = *next++; });
}

WordNetlist::WordNetlist(const Circuit& whole, WordOutputs wanted, const WordInputs& inputs, GateForm form,
                         WorkMeter& meter)
    : outputs(std::move(wanted)) {
  Rewriter rewriter(whole, circuit, [&](Slot slot) { return input_as_known(slot, inputs, circuit); });
  Slot next_slot = inputs.slots;
  // Short sums, such as those over each cell's neighbours, do better as adders that share words.
  constexpr std::size_t longest_short_sum = 9;
  std::vector<WeightedSum> unread;
  std::ranges::copy_if(whole.sums(), std::back_inserter(unread),
                       [](const WeightedSum& sum) { return sum.terms.size() > longest_short_sum; });
  for (WeightedSum& sum : unread) {
    for (Signal& bit : sum.bits) {
      const Signal input = circuit.input(next_slot++);
      // An older gate may be one that a term depends on.
      if (bit.node() >= sum.first_gate) rewriter.replace(bit.node(), input.inverted_if(bit.inverted()));
      bit = input;
    }
  }
  // Each round finds the sums that those before it read.
  Signals copies;
  for (bool found_sums = true; found_sums;) {
    copies = rewriter.copy(roots());
    meter.spend(whole.size() / 8 + circuit.wires());
    const Cone cone(circuit, copies);
    const auto read = std::ranges::stable_partition(unread, [&](const WeightedSum& sum) {
      return std::ranges::all_of(sum.bits, [&](Signal bit) { return cone.uses[bit.node()] == 0; });
    });
    found_sums = !read.empty();
    sums.insert(sums.end(), read.begin(), read.end());
    unread.erase(read.begin(), read.end());
  }
  set_roots(copies);
  reshape(groups_of(inputs), form, meter);
}

void WordNetlist::reshape(const std::vector<OneHotGroup>& groups, GateForm form, WorkMeter& meter) {
  Netlist netlist{circuit, roots()};
  netlist = form == GateForm::factored ? simplify(simplify(netlist, groups, meter), groups, meter)
                                       : flatten(flatten(netlist, meter), meter);
  // Each copy drops the recalls that constants have taken off their loops, which may fold further gates.
  while (has_idle_recall(netlist)) netlist = rewrite<Rewriter>(netlist);
  for (WeightedSum& sum : sums) {
    for (Signal& bit : sum.bits) bit = netlist.circuit.input(circuit.slot(bit.node()));
  }
  circuit = std::move(netlist.circuit);
  set_roots(netlist.outputs);
}

}  // namespace ludex::circuit
