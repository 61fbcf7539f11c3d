#include "interpreter/circuit/steps/move_sums.h"

#include <algorithm>
#include <unordered_map>

#include "interpreter/circuit/steps/sum_cover.h"

namespace ludex::circuit {
namespace {

class SumFinder {
 public:
  SumFinder(Circuit& circuit, const Cone& cone, const std::vector<MoveTable::Entry>& entries, Slot fluents,
            Slot input_slots)
      : circuit_(circuit), uses_(cone.uses), reads_moves_(circuit.size()) {
    for (std::size_t index = 0; index < entries.size(); ++index) entry_of_[entries[index].slot] = index;
    for (const Node node : cone.nodes) {
      if (circuit.gate(node) == Gate::input)
        reads_moves_[node] = circuit.slot(node) >= fluents && circuit.slot(node) < input_slots;
      const std::uint32_t loop = cone.loop_of[node];
      if (loop == Cone::no_loop) {
        reads_moves_[node] = reads_moves_[node] || has_a_fanin_that_reads_moves(node);
      } else {
        // Whatever is on a loop counts, since it cannot be copied ahead of the loop.
        reads_moves_[node] = true;
      }
    }
  }

  // The node says that none of its fanins' negations holds.
  MoveSums::Sum sum_at(Node node) {
    MoveSums::Sum sum{node, {}, {}};
    std::map<std::size_t, Signal> conditions;
    const std::span<const Signal> view = circuit_.fanins(node);
    for (const Signal fanin : Signals(view.begin(), view.end())) {
      const auto [moves, condition] = read_product(!fanin);
      if (!moves.empty()) sum.fanins.push_back(fanin);
      for (const std::size_t move : moves) conditions[move] = circuit_.either(conditions[move], condition);
    }
    for (const auto& [move, condition] : conditions) sum.terms.push_back({move, condition});
    return sum;
  }

  [[nodiscard]] std::optional<std::size_t> entry_of(Signal signal) const {
    if (signal.inverted() || circuit_.gate(signal.node()) != Gate::input) return std::nullopt;
    const auto found = entry_of_.find(circuit_.slot(signal.node()));
    return found == entry_of_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  [[nodiscard]] bool has_a_fanin_that_reads_moves(Node node) const {
    return std::ranges::any_of(circuit_.fanins(node),
                               [&](Signal fanin) { return reads_moves_[fanin.node()]; });
  }

  // A move, or one of a few. A set that is larger or has other uses is better left as a question of its own.
  [[nodiscard]] std::vector<std::size_t> moves_of(Signal signal) const {
    constexpr std::size_t most_moves = 4;
    if (const std::optional<std::size_t> entry = entry_of(signal)) return {*entry};
    const std::span<const Signal> fanins = circuit_.fanins(signal.node());
    if (!signal.inverted() || circuit_.gate(signal.node()) != Gate::conjunction ||
        fanins.size() > most_moves || uses_[signal.node()] > 1)
      return {};
    std::vector<std::size_t> moves;
    for (const Signal fanin : fanins) {
      const std::optional<std::size_t> entry = entry_of(!fanin);
      if (!entry) return {};
      moves.push_back(*entry);
    }
    return moves;
  }

  std::pair<std::vector<std::size_t>, Signal> read_product(Signal product) {
    if (std::vector<std::size_t> moves = moves_of(product); !moves.empty()) return {moves, always};
    if (product.inverted() || circuit_.gate(product.node()) != Gate::conjunction) return {};
    Signals of_state;
    Signals of_moves;
    for (const Signal factor : circuit_.fanins(product.node()))
      (reads_moves_[factor.node()] ? of_moves : of_state).push_back(factor);
    std::vector<std::size_t> moves =
        of_moves.size() == 1 ? moves_of(of_moves[0]) : std::vector<std::size_t>();
    if (moves.empty()) return {};
    return {std::move(moves), circuit_.all(std::move(of_state))};
  }

  Circuit& circuit_;
  const std::vector<std::uint32_t>& uses_;
  std::vector<bool> reads_moves_;
  std::unordered_map<Slot, std::size_t> entry_of_;
};

}  // namespace

MoveSums::MoveSums(Circuit& circuit, const Cone& cone, const std::vector<MoveTable::Entry>& entries,
                   Slot fluents, Slot input_slots) {
  SumFinder finder(circuit, cone, entries, fluents, input_slots);
  std::vector<bool> asked(entries.size());
  std::vector<std::uint32_t> uses = cone.uses;
  const auto drop_use = [&](const auto& self, Signal signal) -> void {
    if (--uses[signal.node()] > 0 || cone.loop_of[signal.node()] != Cone::no_loop) return;
    for (const Signal fanin : circuit.fanins(signal.node())) {
      if (finder.entry_of(fanin) || finder.entry_of(!fanin)) self(self, fanin);
    }
  };
  // From the top down, so that a sum which another has taken in whole is passed over.
  for (auto node = cone.nodes.rbegin(); node != cone.nodes.rend(); ++node) {
    if (uses[*node] == 0) continue;
    if (const std::optional<std::size_t> entry = finder.entry_of({*node, false})) asked[*entry] = true;
    if (circuit.gate(*node) != Gate::conjunction || cone.loop_of[*node] != Cone::no_loop) continue;
    Sum sum = finder.sum_at(*node);
    if (sum.fanins.size() < 2) continue;
    for (const Signal fanin : sum.fanins) drop_use(drop_use, fanin);
    sums_.push_back(std::move(sum));
  }
  asked_singly_ = static_cast<std::size_t>(std::ranges::count(asked, true));
}

std::size_t MoveSums::gates(const MoveTable& table) const {
  return SumCover(table, sums_).gates() + (table.columns > 1 ? asked_singly_ : 0);
}

void MoveSums::rewrite(const MoveTable& table, const Lines& lines, Circuit& circuit, Edits& edits) const {
  const std::vector<Signals> products = SumCover(table, sums_).build(lines, circuit);
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    Edit& edit = edits[sums_[index].node];
    edit.removed.insert(edit.removed.end(), sums_[index].fanins.begin(), sums_[index].fanins.end());
    for (const Signal product : products[index]) edit.added.push_back(!product);
  }
}

}  // namespace ludex::circuit
