#pragma once

#include <vector>

#include "interpreter/game.h"
#include "ui/scene/bounds.h"
#include "ui/scene/observation_history.h"

namespace ludex::scene {

// What follows from a role's observations: the facts that must hold, and those that may. It is never told the
// state, so nothing hidden can show through it. It is never wrong either, but it keeps no links between
// facts, and so misses some of what a careful player could work out.
class Knowledge {
 public:
  struct StepBounds {
    FactBounds facts;
    // Of the step that led here, with what its percepts showed of the state before it.
    FactBounds before = {};
    Candidates moves = {};
  };

  // Throws LimitError if the rules are too large to reason about.
  explicit Knowledge(const GameTraits& game);

  // Valid until the next call. Throws LimitError if too much is in doubt.
  const StepBounds& after(const ObservationHistory& observations);

 private:
  [[nodiscard]] FactBounds start() const;
  StepBounds advance(FactBounds facts, const Observation& step);
  Candidates find_candidates(const FactBounds& facts, Move own_move);
  void narrow(const FactBounds& facts, Candidates& moves);
  void split_by_moves_of(Role role, const FactBounds& facts, Candidates moves, FactBounds& next);
  bool fits(const FactBounds& facts, const Candidates& moves);
  bool refine(FactBounds& facts, const Candidates& moves);
  void rule_out(std::span<const Term> doubtful, bool value, FactBounds& facts, const Candidates& moves);

  const GameTraits& game_;
  BoundsEvaluator rules_;
  ObservationHistory followed_;
  std::vector<StepBounds> steps_;  // the start, and one for each step followed
  std::vector<Term> percepts_;     // of the step in hand, sorted
  std::uint64_t questions_left_ = 0;
};

}  // namespace ludex::scene
