#pragma once

#include <numeric>
#include <vector>

#include "interpreter/circuit/number.h"
#include "interpreter/circuit/traversal.h"
#include "interpreter/state.h"

namespace ludex::circuit {

// Terms, each with the signal that says whether it holds.
struct Outcomes {
  std::vector<Term> terms;
  Signals signals;

  void add(Term term, Signal signal) {
    terms.push_back(term);
    signals.push_back(signal);
  }
};

// The one whole number that a relation gives a role, or else 0, as `lowest` plus the bits.
struct PointBits {
  Signals bits;
  std::int32_t lowest = 0;
  Signal given;  // there is just one, and nothing else
};

// Which advice is grounded with the rules.
enum class GroundAdvice : std::uint8_t { none, heuristic, playouts };

struct GroundRole {
  Outcomes legal;  // in the order of moves; no_move is legal where the role does not act
  // The input slots from here on say which of those moves is made. Exactly one is.
  Slot first_move_slot = 0;
  std::vector<Number> weights;  // for each move, if the role is chance and its odds are unequal
  Outcomes goals;
  PointBits scores;
  Outcomes percepts;

  PointBits heuristics;
  // For each move, if the advice has any:
  Signals replies;
  std::vector<Number> preferences;
};

// A game as one Boolean circuit. The input slots below fluents.size() are the state, and the moves follow.
struct GroundGame {
  Circuit circuit;
  std::vector<Term> fluents;  // by their text, since terms' values differ between runs
  Signals next;               // for each fluent
  Signal terminal;
  std::vector<GroundRole> roles;
  Outcomes faults;  // each term is (fault description line)
  Slot input_slots = 0;

  // For each role, the slots of its moves.
  [[nodiscard]] std::vector<std::vector<Slot>> move_slots() const {
    std::vector<std::vector<Slot>> groups;
    for (const GroundRole& role : roles) {
      std::vector<Slot>& slots = groups.emplace_back(role.legal.terms.size());
      std::iota(slots.begin(), slots.end(), role.first_move_slot);
    }
    return groups;
  }
};

}  // namespace ludex::circuit
