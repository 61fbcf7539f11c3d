#pragma once

#include <vector>

#include "interpreter/ground/lookahead/variant.h"

namespace ludex::circuit {

// Builds what some conditions on a state would be after a single move.
class NextStates {
 public:
  NextStates(GroundGame& game, const gdl::Program& program, const Signals& conditions, WorkMeter& meter);

  // For each of the `asked` conditions, by number. The answers are right wherever the premise holds.
  Signals after(Slot move, Signal premise, const std::vector<std::size_t>& asked);

 private:
  struct Question {
    Slot move = 0;
    Signals assumed;  // what makes this case, and last the premise
    const std::vector<std::size_t>* asked = nullptr;
    int patience = 0;
  };
  struct Case {
    Signal condition;
    Signals answers;
  };

  std::vector<Variant::Change> changes_made_by(Slot move);
  Signals answer(const std::vector<Variant::Change>& changes, const std::vector<std::size_t>& asked);
  [[nodiscard]] std::optional<std::vector<Slot>> facts_read_by(Signal value) const;
  std::vector<Slot> facts_to_split_on(const std::vector<Variant::Change>& changes);
  bool split(Question& question, Signal condition, std::vector<Case>& cases);
  std::optional<Signals> join(const std::vector<Case>& cases, std::size_t answers);

  Circuit& circuit_;
  Assumptions assumptions_;
  Variant conditions_;
  std::vector<Slot> facts_;  // that the conditions read
  Variant effects_;          // its roots are their next values
};

}  // namespace ludex::circuit
