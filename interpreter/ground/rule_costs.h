#pragma once

#include <string>
#include <vector>

#include "base/deadline.h"
#include "base/errors.h"
#include "gdl/program.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::relational {

// A sentence of the rule file, with its share of some cost.
struct CostlySentence {
  gdl::Span span;
  int percent = 0;
};

// Notes what each rule costs while a game is grounded. It stays readable when a limit stops the grounder.
class RuleCosts {
 public:
  // While it lives, the work that the meter counts is the rule's.
  class Charge {
   public:
    Charge(RuleCosts& costs, std::size_t rule, const WorkMeter& meter)
        : account_(costs.work_[rule]), meter_(meter), start_(meter.spent()) {}
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge() { account_ += meter_.spent() - start_; }

   private:
    std::uint64_t& account_;
    const WorkMeter& meter_;
    std::uint64_t start_;
  };

  explicit RuleCosts(const gdl::Program& program) : program_(program), work_(program.rules.size()) {}

  // The rule has made the circuit's nodes from `first` on.
  void note_gates(std::size_t rule, circuit::Node first, const circuit::Circuit& circuit);

  // Both give the few that cost most, the costliest first: to ground, or in the gates of that cone.
  [[nodiscard]] std::vector<CostlySentence> by_work() const { return costliest(work_); }
  [[nodiscard]] std::vector<CostlySentence> by_gates(const circuit::Circuit& circuit,
                                                     const circuit::Cone& cone) const;

 private:
  struct Gates {
    std::size_t rule;
    circuit::Node first;
    circuit::Node end;
  };

  [[nodiscard]] std::vector<CostlySentence> costliest(const std::vector<std::uint64_t>& by_rule) const;

  const gdl::Program& program_;
  std::vector<std::uint64_t> work_;
  std::vector<Gates> gates_;
};

// Why a game's circuit cannot be built.
struct CircuitRefusal {
  std::string cause;
  std::vector<CostlySentence> costliest;  // none, if the cause is not the game's size
};

// The message is the cause, and then a line for each costly sentence.
class TooLargeForCircuit : public LimitError, public CircuitRefusal {
 public:
  TooLargeForCircuit(const CircuitRefusal& refusal, const gdl::Source& source);
};

}  // namespace ludex::relational
