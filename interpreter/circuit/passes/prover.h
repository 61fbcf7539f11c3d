#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/circuit.h"

namespace CaDiCaL {
class Solver;
}

namespace ludex::circuit {

// Asks a SAT solver whether some signals of a circuit can hold together. It looks only at the gates nearest
// to them and lets the rest take any value, so "impossible" is always right and "possible" may not be.
class Prover {
 public:
  Prover(const Circuit& circuit, WorkMeter& meter);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  // At least one of these holds.
  void require_any(const Signals& signals);
  // At most one signal of a set holds. A supposed set is relied on only if the proof needs it.
  void add_to_set(std::size_t set, Signal signal, bool supposed);

  // Takes in the next gate that the signals so far depend on, the nearest first, and returns it.
  std::optional<Node> widen();

  // The supposed sets that the proof rests on, or nothing if there is no short proof.
  std::optional<std::vector<std::size_t>> prove_impossible();

 private:
  struct Set {
    int any_member = 0;
    int supposition = 0;
  };

  int literal(Signal signal);
  void add_clause(const std::vector<int>& literals);

  const Circuit& circuit_;
  WorkMeter& meter_;
  std::unique_ptr<CaDiCaL::Solver> solver_;
  std::unordered_map<Node, int> variables_;
  int variable_count_ = 0;
  std::vector<Node> met_;
  std::size_t taken_in_ = 0;
  std::unordered_map<std::size_t, Set> sets_;
  std::vector<std::size_t> supposed_;
};

}  // namespace ludex::circuit
