#pragma once

#include <utility>
#include <vector>

#include "gdl/program.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::circuit {

// The facts that must hold or fail if some signals hold, as far as a little unit propagation shows. It knows
// that a var has at most one value.
class Assumptions {
 public:
  // A run of slots.
  struct Values {
    Slot first = 0;
    Slot end = 0;
  };

  Assumptions(const GroundGame& game, const gdl::Program& program);

  // False if they cannot hold together.
  bool assume(const Signals& signals);
  [[nodiscard]] std::size_t size() const { return trail_.size(); }
  void retract_to(std::size_t size);

  // A constant if the assumptions decide the signal, and otherwise the signal.
  Signal settle(Signal signal);
  // The facts that give this one's var a value, or else this one alone.
  [[nodiscard]] Values values_beside(Slot fact) const { return values_[fact]; }
  // Since the last call.
  std::uint64_t take_work() { return std::exchange(work_, 0); }

 private:
  enum class Truth : std::uint8_t { unknown, no, yes };
  struct Verdict {
    std::uint32_t version = 0;
    Truth truth = Truth::unknown;
  };

  bool set(Slot fact, bool holds);
  bool imply(Signal signal, int& patience);
  Truth judge(Signal signal, int& patience);
  Truth judge_gate(Node node, int& patience);

  const Circuit& circuit_;
  std::vector<Values> values_;
  std::vector<Truth> facts_;
  std::vector<Slot> trail_;
  std::uint32_t version_ = 1;  // of the facts
  std::vector<Verdict> verdicts_;
  std::uint64_t work_ = 0;
};

}  // namespace ludex::circuit
