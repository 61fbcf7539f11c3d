#include "interpreter/circuit/words/ending_hint.h"

#include <map>
#include <set>

namespace ludex::circuit {
namespace {

class HintFinder {
 public:
  HintFinder(GroundGame& game, const ControlCase& control, WorkMeter& meter)
      : whole_(game.circuit), meter_(meter) {
    const std::map<Slot, bool> known(control.begin(), control.end());
    Rewriter rewriter(whole_, folded_, [&](Slot slot) {
      return known.contains(slot) ? never.inverted_if(known.at(slot)) : folded_.input(slot);
    });
    const Cone ending(whole_, {&game.terminal, 1});
    Signals roots;
    for (const Node node : ending.nodes) roots.emplace_back(node, false);
    for (const GroundRole& role : game.roles)
      roots.insert(roots.end(), role.legal.signals.begin(), role.legal.signals.end());
    const Signals copies = rewriter.copy(roots);
    meter.spend(folded_.wires() / 4);
    copy_of_.resize(whole_.size());
    for (std::size_t index = 0; index < ending.nodes.size(); ++index)
      copy_of_[ending.nodes[index]] = copies[index];
    listing_uses_ = Cone(folded_, std::span(copies).subspan(ending.nodes.size())).uses;
  }

  // Of one of the few ways to end, or of them all.
  Signal weakened(Signal ending) {
    constexpr std::size_t most_ways = 8;
    if (whole_.gate(ending.node()) != Gate::conjunction) return ending;
    if (!ending.inverted()) return without_costly_conjuncts(ending);
    Signals ways(whole_.fanins(ending.node()).begin(), whole_.fanins(ending.node()).end());
    if (ways.size() > most_ways) return ending;
    for (Signal& way : ways) way = way.inverted() ? without_costly_conjuncts(!way) : !way;
    return whole_.any(std::move(ways));
  }

 private:
  Signal without_costly_conjuncts(Signal product) {
    Signals kept;
    Signals copies_kept;
    Signals copies_dropped;
    std::set<Signal> seen;
    for (Signals waiting = {product}; !waiting.empty();) {
      const Signal next = waiting.back();
      waiting.pop_back();
      if (!seen.insert(next).second) continue;
      const Signal copy = copy_of_[next.node()];
      if (copy.is_constant() || listing_uses_[copy.node()] > 0) {
        kept.push_back(next);
        copies_kept.push_back(copy);
      } else if (!next.inverted() && whole_.gate(next.node()) == Gate::conjunction) {
        waiting.insert(waiting.end(), whole_.fanins(next.node()).begin(), whole_.fanins(next.node()).end());
      } else {
        copies_dropped.push_back(copy);
      }
    }
    // A hint that says little would mostly be followed by the whole test.
    constexpr std::size_t costly_gates = 200;
    meter_.spend(folded_.size() / 16);
    const std::size_t saved = gates_beyond_the_listing(copies_dropped);
    const bool pays = saved >= costly_gates && 2 * Cone(folded_, copies_kept).operations >= saved;
    return pays ? whole_.all(std::move(kept)) : product;
  }

  [[nodiscard]] std::size_t gates_beyond_the_listing(const Signals& roots) const {
    const Cone cone(folded_, roots);
    return static_cast<std::size_t>(
        std::ranges::count_if(cone.nodes, [&](Node node) { return listing_uses_[node] == 0; }));
  }

  Circuit& whole_;
  WorkMeter& meter_;
  Circuit folded_;  // for the case
  Signals copy_of_;
  std::vector<std::uint32_t> listing_uses_;
};

}  // namespace

Signal ending_hint(GroundGame& game, const ControlCase& control, WorkMeter& meter) {
  return HintFinder(game, control, meter).weakened(game.terminal);
}

}  // namespace ludex::circuit
