#pragma once

#include <vector>

#include "interpreter/circuit/steps/rollout_policy.h"

namespace ludex::circuit {

// Signals that a pass over their circuit must bring along.
class Places {
 public:
  void add(Signal& signal) { places_.push_back(&signal); }
  void add(Signals& signals) {
    for (Signal& signal : signals) add(signal);
  }
  void add(std::vector<Number>& numbers) {
    for (Number& number : numbers) add(number.bits);
  }

  [[nodiscard]] Signals values() const {
    Signals values;
    values.reserve(places_.size());
    for (const Signal* place : places_) values.push_back(*place);
    return values;
  }
  void assign(const Signals& values) const {
    for (std::size_t index = 0; index < places_.size(); ++index) *places_[index] = values[index];
  }

  // Runs `pass` on the netlist that the circuit and these signals make.
  template <class NetlistPass>
  void run(Circuit& circuit, const NetlistPass& pass) const {
    Netlist netlist{std::move(circuit), values()};
    pass(netlist);
    assign(netlist.outputs);
    circuit = std::move(netlist.circuit);
  }

 private:
  std::vector<Signal*> places_;
};

// What a step computes, before the moves are tied to a selector.
struct StepLogic {
  Signal terminal;
  Signals kept;     // for scoring
  Signals carried;  // for the next step
  std::vector<Options> roles;
  Signal fault;
  Signals next;

  // `terminal` comes first.
  Places places() {
    Places places;
    places.add(terminal);
    places.add(kept);
    places.add(carried);
    for (Options& role : roles) {
      places.add(role.legal);
      places.add(role.candidates);
      places.add(role.odds);
      places.add(role.replied);
      places.add(role.has_choice);
    }
    places.add(fault);
    places.add(next);
    return places;
  }
};

}  // namespace ludex::circuit
