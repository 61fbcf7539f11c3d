#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/circuit/passes/optimiser.h"

namespace ludex::circuit {

// Terms whose truth is in consecutive slots.
struct TermSlots {
  std::vector<Term> terms;
  Slot first = 0;
};

struct SlotRange {
  Slot first = 0;
  Slot count = 0;
};

// A whole number: `lowest` plus the bits, of which the least comes first.
struct NumberSlots {
  SlotRange bits;
  std::int32_t lowest = 0;
};

// Where the query circuits find their inputs and leave their answers.
struct QueryLayout {
  struct OfRole {
    TermSlots moves;  // input
    TermSlots legal;
    std::vector<SlotRange> weights;  // the bits of each move's weight, if it has one
    TermSlots goals;
    NumberSlots score;
    Slot has_score = 0;
    TermSlots percepts;
  };

  Slot input_slots = 0;  // the fluents, which `advance` overwrites, and then the moves
  Slot terminal = 0;
  TermSlots faults;
  std::vector<OfRole> roles;
  Slot slots = 0;
};

// Circuits that answer a question about given states and moves.
struct QueryCircuits {
  QueryLayout layout;
  KernelCircuit choices;  // terminal, legal and weights
  KernelCircuit goals;    // and scores
  KernelCircuit percepts;
  KernelCircuit advance;  // faults, and the next state in place of the old
};

QueryCircuits build_query_circuits(const GroundGame& game, const Optimiser& optimiser);

// From the state, in the same slots.
struct HeuristicCircuit {
  KernelCircuit kernel;
  std::vector<NumberSlots> values;  // for each role
  Slot slots = 0;
};

HeuristicCircuit build_heuristic_circuit(const GroundGame& game, const Optimiser& optimiser);

}  // namespace ludex::circuit
