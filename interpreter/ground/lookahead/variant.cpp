#include "interpreter/ground/lookahead/variant.h"

#include <algorithm>

#include "interpreter/ground/numbers/parity.h"

namespace ludex::circuit {
namespace {

class TreeMaker final : public Rewriter {
 public:
  using Rewriter::copy_of;
  using Rewriter::Rewriter;

 private:
  Signal copy_conjunction(Node node, const Cone& /*cone*/) override { return tree_of(from().fanins(node)); }

  Signal tree_of(std::span<const Signal> fanins) {
    if (fanins.size() == 1) return copy_of(fanins.front());
    const Signal left = tree_of(fanins.first(fanins.size() / 2));
    return to().both(left, tree_of(fanins.subspan(fanins.size() / 2)));
  }
};

// `originals` gets the signal of `circuit` for each node of the result.
Netlist in_pairs(Circuit& circuit, const Signals& roots, Signals& originals) {
  Netlist paired;
  TreeMaker maker(circuit, paired.circuit);
  paired.outputs = maker.copy(roots);
  originals.resize(paired.circuit.size());
  for (const Node node : Cone(circuit, roots).nodes) {
    const Signal copy = maker.copy_of({node, false});
    if (!copy.is_constant() && originals[copy.node()] == never)
      originals[copy.node()] = {node, copy.inverted()};
  }
  for (Node node = 1; node < originals.size(); ++node) {
    if (originals[node] != never) continue;
    const auto original = [&](std::size_t index) {
      const Signal fanin = paired.circuit.fanins(node)[index];
      return originals[fanin.node()].inverted_if(fanin.inverted());
    };
    originals[node] = circuit.both(original(0), original(1));
  }
  return paired;
}

}  // namespace

Variant::Variant(Circuit& circuit, const Signals& roots, Assumptions& assumptions, WorkMeter& meter)
    : circuit_(circuit),
      assumptions_(assumptions),
      meter_(meter),
      gates_(in_pairs(circuit, roots, base_)),
      cone_(gates_.circuit, gates_.outputs),
      users_(base_.size()),
      is_root_(base_.size()),
      parity_terms_(base_.size()),
      findings_(base_.size()) {
  meter.spend(circuit.size() / 16 + 2 * base_.size());
  index_gates();
  gather_parity_terms();
}

void Variant::index_gates() {
  constexpr std::uint32_t most_levels = 2000;
  std::vector<std::uint32_t> levels(base_.size());
  for (const Node node : cone_.nodes) {
    if (gates_.circuit.gate(node) == Gate::input) inputs_.emplace(gates_.circuit.slot(node), node);
    for (const Signal fanin : gates_.circuit.fanins(node)) {
      users_[fanin.node()].push_back(node);
      levels[node] = std::max(levels[node], levels[fanin.node()] + 1);
    }
    too_deep_to_recurse_ |= levels[node] > most_levels;
  }
  for (std::size_t root = 0; root < gates_.outputs.size(); ++root) {
    roots_.emplace(gates_.outputs[root].node(), root);
    is_root_[gates_.outputs[root].node()] = true;
  }
}

void Variant::gather_parity_terms() {
  const auto is_parity = [&](Node node) { return gates_.circuit.gate(node) == Gate::parity; };
  const auto is_inner = [&](Node node) {
    return is_parity(node) && cone_.uses[node] == 1 && !is_root_[node] && is_parity(users_[node].front());
  };
  for (const Node top : cone_.nodes) {
    if (!is_parity(top) || is_inner(top)) continue;
    for (std::vector<Node> waiting = {top}; !waiting.empty();) {
      const Node node = waiting.back();
      waiting.pop_back();
      for (const Signal fanin : gates_.circuit.fanins(node))
        (is_inner(fanin.node()) ? waiting : parity_terms_[top]).push_back(fanin.node());
    }
    std::ranges::sort(parity_terms_[top]);
  }
}

void Variant::suppose(const std::vector<Change>& changes) {
  ++version_;
  reached_.clear();
  for (const bool assignments : {true, false}) spread(changes, assignments);
  meter_.spend(1 + (reached_.size() + assumptions_.take_work()) / 4);
  if (too_deep_to_recurse_) evaluate_in_order();
}

void Variant::spread(const std::vector<Change>& changes, bool assignments) {
  std::size_t next = reached_.size();
  const auto reach = [&](Node node) {
    findings_[node] = {version_, assignments, {}, {}, {}, {}};
    reached_.push_back(node);
  };
  for (const auto& [slot, value, is_assignment] : changes) {
    const auto input = inputs_.find(slot);
    if (is_assignment != assignments || input == inputs_.end()) continue;
    reach(input->second);
    findings_[input->second].value = value;
  }
  for (; next < reached_.size(); ++next) {
    for (const Node user : users_[reached_[next]]) {
      if (!is_reached(user) && !stays_false(user)) reach(user);
    }
  }
}

// So far: if the changes reach the fanin that blocks it, this is asked again.
bool Variant::stays_false(Node node) const {
  const auto blocks = [&](Signal fanin) { return base(fanin) == never && !is_reached(fanin.node()); };
  return base_[node] == never && is_plain_conjunction(node) &&
         std::ranges::any_of(gates_.circuit.fanins(node), blocks);
}

void Variant::evaluate_in_order() {
  meter_.spend(cone_.nodes.size() / 8);
  for (const Node node : cone_.nodes) {
    if (is_reached(node) && (gates_.circuit.gate(node) != Gate::parity || !parity_terms_[node].empty()))
      value({node, false});
  }
}

void Variant::rebase(const std::vector<Change>& changes) {
  suppose(changes);
  evaluate_in_order();
  for (const Node node : reached_) base_[node] = findings_[node].value.value_or(never);
  suppose({});
}

std::vector<std::size_t> Variant::roots_reached() const {
  std::vector<std::size_t> found;
  for (const Node node : reached_) {
    if (!is_root_[node]) continue;
    for (auto [root, end] = roots_.equal_range(node); root != end; ++root) found.push_back(root->second);
  }
  std::ranges::sort(found);
  return found;
}

Signal Variant::value(Signal signal) {
  const Node node = signal.node();
  if (!is_reached(node)) return assumptions_.settle(base(signal));
  std::optional<Signal>& found = findings_[node].value;
  if (!found && cone_.loop_of[node] != Cone::no_loop) rebuild_loop(cone_.loops[cone_.loop_of[node]]);
  if (!found && gates_.circuit.gate(node) == Gate::recall) found = value(gates_.circuit.fanins(node)[0]);
  if (!found) {
    meter_.spend();
    found = is_plain_conjunction(node) ? conjunction(node) : circuit_.differ(base_[node], difference(node));
  }
  return found.value_or(never).inverted_if(signal.inverted());
}

Signal Variant::conjunction(Node node) {
  const std::span<const Signal> fanins = gates_.circuit.fanins(node);
  const Signal first = value(fanins[0]);
  if (first == never) return never;
  const Signal second = value(fanins[1]);
  return first == base(fanins[0]) && second == base(fanins[1]) ? base_[node] : circuit_.both(first, second);
}

// A loop holds only recalls and conjunctions, since nothing depends on its own negation.
void Variant::rebuild_loop(const std::vector<Node>& loop) {
  meter_.spend(loop.size());
  const auto is_unchanged = [&](Signal fanin) {
    return !is_reached(fanin.node()) || cone_.loop_of[fanin.node()] == cone_.loop_of[loop.front()] ||
           value(fanin) == base(fanin);
  };
  const bool same = std::ranges::all_of(
      loop, [&](Node node) { return std::ranges::all_of(gates_.circuit.fanins(node), is_unchanged); });
  const auto is_recall = [&](Node node) { return gates_.circuit.gate(node) == Gate::recall; };
  for (const Node node : loop)
    findings_[node].value = same ? base_[node] : is_recall(node) ? circuit_.recall() : conjunction(node);
  for (const Node node : loop) {
    if (!same && is_recall(node))
      circuit_.define(value({node, false}), value(gates_.circuit.fanins(node)[0]));
  }
}

// Whether the node changes. For a long parity, such as a bit of a hash, that takes only the terms that do.
Signal Variant::difference(Node node) {
  if (!is_reached(node)) return never;
  std::optional<Signal>& found = findings_[node].difference;
  if (found) return *found;
  if (parity_terms_[node].empty()) return *(found = circuit_.differ(base_[node], value({node, false})));
  std::vector<RankedSignal> terms;
  for (const Node term : parity_terms_[node]) {
    if (const Signal changes = difference(term); changes != never) terms.emplace_back(term, changes);
  }
  meter_.spend(terms.size());
  return *(found = parity_of(circuit_, terms));
}

// As in the delete-and-rederive upkeep of a view (Gupta, Mumick and Subrahmanian, 1993): it holds by one of
// its old derivations that the changes leave standing, or by one through a changed input. The first part
// depends only on what is lost, and the second only on the gates near what is won. So each is the same for
// many moves: in chess, for all that end on one square, and for all that leave one square along one line.
Signal Variant::by_derivations(std::size_t root) {
  if (too_deep_to_recurse_) return value_of(root);
  const Signal signal = without_decided_branches(gates_.outputs[root], 3);
  if (!is_reached(signal.node()) || !is_plain_conjunction(signal.node())) return value(signal);
  const Signal some_fanin_fails(signal.node(), true);
  const Signal still = kept(some_fanin_fails);
  return circuit_.either(still, gained(some_fanin_fails)).inverted_if(!signal.inverted());
}

// A condition may start by asking whose turn it is.
Signal Variant::without_decided_branches(Signal signal, int levels) {
  const Node node = signal.node();
  if (gates_.circuit.gate(node) == Gate::input) return value(signal).is_constant() ? value(signal) : signal;
  if (levels == 0 || !is_plain_conjunction(node)) return signal;
  const Signal first = without_decided_branches(gates_.circuit.fanins(node)[0], levels - 1);
  const Signal second = without_decided_branches(gates_.circuit.fanins(node)[1], levels - 1);
  if (first == never || second == always) return first.inverted_if(signal.inverted());
  if (second == never || first == always) return second.inverted_if(signal.inverted());
  return signal;
}

// Assumptions differ from move to move, so it uses them only to see that a removal loses nothing, as when no
// enemy stood on the square that is left.
Signal Variant::kept(Signal signal) {
  const Node node = signal.node();
  if (!is_reached(node)) return base(signal);
  if (gates_.circuit.gate(node) == Gate::input) return value(signal) == always ? base(signal) : never;
  if (!is_plain_conjunction(node)) return never;
  std::optional<Signal>& found = findings_[node].kept.at(signal.inverted() ? 1 : 0);
  if (found) return *found;
  meter_.spend();
  const Signal a = gates_.circuit.fanins(node)[0].inverted_if(signal.inverted());
  const Signal b = gates_.circuit.fanins(node)[1].inverted_if(signal.inverted());
  const Signal first = kept(a);
  const Signal second = kept(b);
  if (first == base(a) && second == base(b)) return *(found = base(signal));
  if (!findings_[node].follows_an_assignment && assumptions_.settle(base(signal)) == never)
    return *(found = base(signal));
  return *(found = signal.inverted() ? circuit_.either(first, second) : circuit_.both(first, second));
}

Signal Variant::gained(Signal signal) {
  const Node node = signal.node();
  if (!is_reached(node)) return never;
  if (!is_plain_conjunction(node)) return value(signal);
  std::optional<Signal>& found = findings_[node].gained.at(signal.inverted() ? 1 : 0);
  if (found) return *found;
  const Signal a = gates_.circuit.fanins(node)[0].inverted_if(signal.inverted());
  const Signal b = gates_.circuit.fanins(node)[1].inverted_if(signal.inverted());
  const Signal first = gained(a);
  const Signal second = gained(b);
  if (signal.inverted()) return *(found = circuit_.either(first, second));
  if (first == never) return *(found = second == never ? never : circuit_.both(value(a), second));
  return *(found = second == never ? circuit_.both(first, value(b)) : value(signal));
}

}  // namespace ludex::circuit
