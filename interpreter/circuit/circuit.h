#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace ludex::circuit {

using Node = std::uint32_t;
// A plane of memory, with a bit for each lane. Circuits read and write these.
using Slot = std::uint32_t;

// A node's value, or its negation.
class Signal {
 public:
  constexpr Signal() = default;
  constexpr Signal(Node node, bool inverted) : code_(node * 2 + (inverted ? 1 : 0)) {}

  [[nodiscard]] constexpr Node node() const { return code_ / 2; }
  [[nodiscard]] constexpr bool inverted() const { return code_ % 2 != 0; }
  // A small number, for use as an index.
  [[nodiscard]] constexpr std::uint32_t code() const { return code_; }
  [[nodiscard]] constexpr bool is_constant() const { return node() == 0; }
  [[nodiscard]] constexpr Signal inverted_if(bool invert) const { return {node(), inverted() != invert}; }
  constexpr Signal operator!() const { return inverted_if(true); }

  friend constexpr bool operator==(Signal a, Signal b) { return a.code_ == b.code_; }
  friend constexpr std::strong_ordering operator<=>(Signal a, Signal b) { return a.code_ <=> b.code_; }

 private:
  std::uint32_t code_ = 0;
};

inline constexpr Signal never(0, false);
inline constexpr Signal always(0, true);

using Signals = std::vector<Signal>;

enum class Gate : std::uint8_t {
  constant,
  input,
  conjunction,  // of two or more fanins, which are sorted
  parity,       // of two fanins
  // Equals its one fanin, which may depend on it: all recalls start false and rise to the least fixed point.
  recall,
};

// What some adders come to: the total weight of the terms that hold.
struct WeightedSum {
  std::vector<std::pair<Signal, std::uint64_t>> terms;
  Signals bits;         // from the lowest
  Node first_gate = 0;  // that was made for it
};

// A Boolean circuit that folds constants and never holds the same gate twice.
// A gate's fanins have lower numbers than it has, except for that of a recall.
class Circuit {
 public:
  struct Entry {
    Gate gate;
    std::uint32_t first;
    std::uint32_t count;
  };

  Circuit();

  Signal input(Slot slot);
  Signal all(Signals signals);
  Signal any(Signals signals);
  Signal both(Signal a, Signal b);
  Signal either(Signal a, Signal b) { return !both(!a, !b); }
  Signal differ(Signal a, Signal b);
  Signal choose(Signal test, Signal if_true, Signal if_false);
  Signal recall();
  void define(Signal recall, Signal value) { fanins_[nodes_[recall.node()].first] = value; }
  // For a back end that can count bits. Copies of the circuit keep only the adders.
  void note(WeightedSum sum) { sums_.push_back(std::move(sum)); }

  [[nodiscard]] const std::vector<WeightedSum>& sums() const { return sums_; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t wires() const { return fanins_.size(); }
  [[nodiscard]] Gate gate(Node node) const { return nodes_[node].gate; }
  [[nodiscard]] Slot slot(Node input) const { return nodes_[input].first; }
  // Valid until the next gate is made.
  [[nodiscard]] std::span<const Signal> fanins(Node node) const {
    const Entry& entry = nodes_[node];
    return {fanins_.data() + (entry.count == 0 ? 0 : entry.first), entry.count};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(nodes_, fanins_, inputs_, sums_);
    if (Archive::is_loading::value) buckets_.clear();  // the next gate fills them again
  }

 private:
  Signal add(Gate gate, std::span<const Signal> fanins);
  Signal intern(Gate gate, std::span<const Signal> fanins);
  Node& bucket_for(Gate gate, std::span<const Signal> fanins);

  std::vector<Entry> nodes_;
  Signals fanins_;
  Signals inputs_;
  std::vector<Node> buckets_;
  std::vector<WeightedSum> sums_;
};

}  // namespace ludex::circuit
