#pragma once

#include <vector>

#include "interpreter/circuit/passes/optimiser.h"

namespace ludex::circuit {

// What the inputs of a game's circuit are taken to be.
struct WordInputs {
  struct OfRole {
    Slot first_slot = 0;
    std::vector<bool> possible;  // for each move
  };

  std::vector<std::uint32_t> fluent_bits;  // for each of the first slots, its bit in a packed state
  Signals known_fluents;                   // for each of those, a constant if it is known
  std::vector<OfRole> roles;               // none, unless moves are read
  Slot slots = 0;

  static constexpr Signal unknown{1, false};
};

struct WordOutputs {
  std::vector<Signals> results;  // for each word of the result, its bits from the lowest
  std::vector<Signals> lists;    // these are left in the frame, wherever they fall
};

// Factoring leaves fewer gates, but treats cells unalike, which may leave fewer to share a word.
enum class GateForm : bool { flat, factored };

// A netlist in which the bits of the larger sums are inputs, since a word counts its bits in one instruction.
struct WordNetlist {
  WordNetlist(const Circuit& whole, WordOutputs wanted, const WordInputs& inputs, GateForm form,
              WorkMeter& meter);

  // The outputs, and the terms of the sums.
  [[nodiscard]] Signals roots() const;

  Circuit circuit;
  WordOutputs outputs;
  std::vector<WeightedSum> sums;

 private:
  template <class Self, class Visit>
  static void for_each_root(Self& self, const Visit& visit);
  void set_roots(const Signals& signals);
  void reshape(const std::vector<OneHotGroup>& groups, GateForm form, WorkMeter& meter);
};

}  // namespace ludex::circuit
