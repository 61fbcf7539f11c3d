#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <vector>

#include "interpreter/circuit/traversal.h"

namespace ludex::symmetry {

// Finds the gates that depend only on how many of some nodes hold. GDL has no totals, so its rules count cell
// by cell, and the order in which they go would hide every symmetry of the board.
class Counters {
 public:
  static constexpr std::size_t most_members = 255;
  using ByCount = std::bitset<most_members + 1>;

  struct Counter {
    std::vector<circuit::Node> members;
    ByCount holds;
  };

  Counters(const circuit::Circuit& circuit, const circuit::Cone& cone);

  // Nothing for a plain conjunction or disjunction, which has no order anyway.
  [[nodiscard]] std::optional<Counter> at(circuit::Node node) const;

 private:
  struct MemberSet {
    std::uint32_t rest = 0;
    circuit::Node last = 0;
    std::uint32_t size = 0;
    bool has_gates = false;
  };
  // A function of the count over a set, and perhaps of one more node that is not yet counted.
  struct Partial {
    std::uint32_t set = 0;  // 0 if the gate is no such function
    circuit::Node extra = 0;
    ByCount without, with;
  };

  std::uint32_t set_with(std::uint32_t rest, circuit::Node last);
  [[nodiscard]] ByCount counts_of(std::uint32_t set) const {
    return ~ByCount() >> (most_members - sets_[set].size);
  }
  [[nodiscard]] Partial partial_of(circuit::Signal signal) const;
  Partial conjoin(circuit::Signal a, circuit::Signal b);
  void count_extra(Partial& partial);

  const circuit::Circuit& circuit_;
  std::vector<MemberSet> sets_{1};
  std::map<std::pair<std::uint32_t, circuit::Node>, std::uint32_t> set_numbers_;
  std::vector<Partial> partials_;
};

}  // namespace ludex::symmetry
