#include "interpreter/circuit/passes/preconditions.h"

#include <algorithm>
#include <optional>

namespace ludex::circuit {
namespace {

class PreconditionDropper {
 public:
  explicit PreconditionDropper(GroundGame& game)
      : circuit_(game.circuit), fluents_(static_cast<Slot>(game.fluents.size())) {
    for (const GroundRole& role : game.roles) {
      legal_.insert(legal_.end(), role.legal.signals.begin(), role.legal.signals.end());
    }
    for (const Signal legal : legal_) preconditions_.push_back(conjuncts_of(legal));
  }

  Signals rewrite(const Signals& roots, WorkMeter& meter) {
    const Cone cone(circuit_, roots);
    meter.spend(cone.operations / 2);
    move_needed_by_.resize(circuit_.size());
    for (Node node = 0; node < circuit_.size(); ++node) rewritten_.emplace_back(node, false);
    for (const Node node : cone.nodes) {
      if (circuit_.gate(node) == Gate::input && circuit_.slot(node) >= fluents_)
        move_needed_by_[node] = circuit_.slot(node) - fluents_;
      // The rest keep their old fanins, which mean the same.
      if (circuit_.gate(node) == Gate::conjunction && cone.loop_of[node] == Cone::no_loop) rewrite(node);
    }
    Signals results;
    for (const Signal root : roots) results.push_back(rewritten(root));
    return results;
  }

 private:
  [[nodiscard]] bool is_product(Signal signal) const {
    return !signal.inverted() && circuit_.gate(signal.node()) == Gate::conjunction;
  }
  [[nodiscard]] Signal rewritten(Signal signal) const {
    return rewritten_[signal.node()].inverted_if(signal.inverted());
  }

  // Sorted.
  [[nodiscard]] Signals conjuncts_of(Signal product) const {
    constexpr std::size_t most = 24;
    Signals found = {product};
    for (std::size_t index = 0; index < found.size(); ++index) {
      const std::span<const Signal> fanins = circuit_.fanins(found[index].node());
      if (is_product(found[index]) && found.size() + fanins.size() <= most)
        found.insert(found.end(), fanins.begin(), fanins.end());
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  void rewrite(Node node) {
    const std::span<const Signal> fanins = circuit_.fanins(node);
    std::optional<Slot>& move = move_needed_by_[node];
    for (const Signal fanin : fanins) {
      if (!fanin.inverted() && !move) move = move_needed_by_[fanin.node()];
    }
    if (const std::optional<Signal> fact = fact_never_removed(fanins)) {
      rewritten_[node] = *fact;
      return;
    }
    Signals kept;
    for (const Signal fanin : fanins)
      kept.push_back(move ? given(preconditions_[*move], fanin) : rewritten(fanin));
    if (!std::ranges::equal(kept, fanins)) rewritten_[node] = circuit_.all(std::move(kept));
  }

  // "It holds and is not removed", where only a move that needs it absent would remove it.
  [[nodiscard]] std::optional<Signal> fact_never_removed(std::span<const Signal> fanins) const {
    const Signal fact = fanins[0];
    if (fanins.size() != 2 || fact.inverted() || circuit_.gate(fact.node()) != Gate::input)
      return std::nullopt;
    int patience = 100;
    return implies(!fanins[1], !fact, patience) ? std::optional(fact) : std::nullopt;
  }

  bool implies(Signal premise, Signal literal, int& patience) const {
    if (premise == literal) return true;
    if (--patience < 0) return false;
    const Node node = premise.node();
    if (circuit_.gate(node) == Gate::input) {
      return !premise.inverted() && circuit_.slot(node) >= fluents_ &&
             implies(legal_[circuit_.slot(node) - fluents_], literal, patience);
    }
    if (circuit_.gate(node) != Gate::conjunction) return false;
    const auto part_implies = [&](Signal fanin) {
      return implies(fanin.inverted_if(premise.inverted()), literal, patience);
    };
    return premise.inverted() ? std::ranges::all_of(circuit_.fanins(node), part_implies)
                              : std::ranges::any_of(circuit_.fanins(node), part_implies);
  }

  [[nodiscard]] Signal given(const Signals& known, Signal signal) const {
    const auto is_known = [&](Signal part) { return std::binary_search(known.begin(), known.end(), part); };
    if (is_known(!signal)) return never;
    if (is_known(signal) ||
        (is_product(signal) && std::ranges::all_of(circuit_.fanins(signal.node()), is_known)))
      return always;
    return rewritten(signal);
  }

  Circuit& circuit_;
  Slot fluents_;
  // For each move:
  Signals legal_;
  std::vector<Signals> preconditions_;
  // For each node:
  std::vector<std::optional<Slot>> move_needed_by_;
  Signals rewritten_;
};

}  // namespace

void drop_tested_preconditions(GroundGame& game, WorkMeter& meter) {
  Signals roots = game.next;
  roots.insert(roots.end(), game.faults.signals.begin(), game.faults.signals.end());
  const Signals results = PreconditionDropper(game).rewrite(roots, meter);
  const auto first_fault = results.begin() + std::ssize(game.next);
  game.next.assign(results.begin(), first_fault);
  game.faults.signals.assign(first_fault, results.end());
}

}  // namespace ludex::circuit
