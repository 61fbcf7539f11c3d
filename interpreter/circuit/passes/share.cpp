#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>

#include "interpreter/circuit/passes/optimiser.h"

namespace ludex::circuit {
namespace {

// Greedy extraction of common subsets, from the smallest gates up. A set stands for the conjunction of its
// members. Sets numbered below the circuit's size are its nodes, and the rest are the subsets found.
class CommonSubsets {
 public:
  CommonSubsets(const Circuit& circuit, const Cone& cone, WorkMeter& meter)
      : meter_(meter), sets_(circuit.size()), holders_(2 * circuit.size()), overlap_(circuit.size()) {
    for (const Node node : cone.nodes) {
      if (circuit.gate(node) != Gate::conjunction) continue;
      sets_[node].assign(circuit.fanins(node).begin(), circuit.fanins(node).end());
      enter(node);
    }
    while (!waiting_.empty()) {
      const Node set = waiting_.top().second;
      waiting_.pop();
      while (extract_from(set)) {
      }
    }
  }

  [[nodiscard]] const Signals& members(Node set) const { return sets_[set]; }
  [[nodiscard]] std::size_t size() const { return sets_.size(); }

 private:
  // A signal that this many gates read says little about which of them are alike, and is slow to follow.
  static constexpr std::size_t too_common = 100;

  void enter(Node set) {
    for (const Signal member : sets_[set]) holders_[member.code()].push_back(set);
    waiting_.emplace(sets_[set].size(), set);
  }

  // The other set with which this one has the most in common, if that is two or more; otherwise itself.
  Node closest_to(Node set) {
    std::vector<Node> touched;
    for (const Signal member : sets_[set]) {
      const std::vector<Node>& holders = holders_[member.code()];
      if (holders.size() > too_common) continue;
      meter_.spend(1 + holders.size() / 8);
      for (const Node other : holders) {
        if (other != set && overlap_[other]++ == 0) touched.push_back(other);
      }
    }
    Node closest = set;
    std::uint32_t most = 1;
    for (const Node other : touched) {
      if (overlap_[other] > most) std::tie(closest, most) = std::tie(other, overlap_[other]);
      overlap_[other] = 0;
    }
    return closest;
  }

  bool extract_from(Node set) {
    const Node closest = closest_to(set);
    if (closest == set) return false;
    Signals common;
    std::ranges::set_intersection(sets_[set], sets_[closest], std::back_inserter(common));

    const Signal rarest =
        std::ranges::min(common, {}, [&](Signal member) { return holders_[member.code()].size(); });
    std::vector<Node> supersets = holders_[rarest.code()];
    std::erase_if(supersets, [&](Node other) {
      meter_.spend(1 + common.size() / 8);
      return !std::ranges::all_of(common, [&](Signal member) {
        return std::binary_search(sets_[other].begin(), sets_[other].end(), member);
      });
    });

    const auto subset = static_cast<Node>(sets_.size());
    holders_.resize(holders_.size() + 2);
    overlap_.push_back(0);
    for (const Node superset : supersets) {
      meter_.spend(1 + sets_[superset].size() / 8);
      Signals rest;
      std::ranges::set_difference(sets_[superset], common, std::back_inserter(rest));
      rest.emplace_back(subset, false);
      sets_[superset] = std::move(rest);
      holders_[Signal(subset, false).code()].push_back(superset);
    }
    std::ranges::sort(supersets);
    for (const Signal member : common) {
      std::vector<Node>& holders = holders_[member.code()];
      if (holders.size() > too_common) continue;
      std::erase_if(holders, [&](Node other) { return std::ranges::binary_search(supersets, other); });
    }
    sets_.push_back(std::move(common));
    enter(subset);
    return true;
  }

  WorkMeter& meter_;
  std::vector<Signals> sets_;
  std::vector<std::vector<Node>> holders_;  // for each signal; out of date once it is too common
  std::vector<std::uint32_t> overlap_;
  std::priority_queue<std::pair<std::size_t, Node>, std::vector<std::pair<std::size_t, Node>>, std::greater<>>
      waiting_;
};

class Sharer final : public Rewriter {
 public:
  Sharer(const Circuit& from, Circuit& to, const CommonSubsets& subsets)
      : Rewriter(from, to), subsets_(subsets), built_(subsets.size()) {}

 private:
  Signal copy_conjunction(Node node, const Cone& /*cone*/) override { return build(node); }

  Signal build(Node set) {
    if (!built_[set]) {
      Signals copies;
      for (const Signal member : subsets_.members(set)) {
        copies.push_back(member.node() < from().size() ? copy_of(member) : build(member.node()));
      }
      built_[set] = to().all(std::move(copies));
    }
    return *built_[set];
  }

  const CommonSubsets& subsets_;
  std::vector<std::optional<Signal>> built_;
};

}  // namespace

Netlist share(const Netlist& netlist, WorkMeter& meter) {
  const CommonSubsets subsets(netlist.circuit, Cone(netlist.circuit, netlist.outputs), meter);
  return rewrite<Sharer>(netlist, subsets);
}

}  // namespace ludex::circuit
