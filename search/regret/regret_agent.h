#pragma once

#include "search/agent_options.h"
#include "search/belief/belief.h"
#include "search/regret/outcome_sampling.h"

namespace ludex::regret {

// Trains by outcome sampling whenever it has a budget, and plays its average strategy.
class RegretAgent final : public Agent {
 public:
  // The options are those of mccfr or oos.
  RegretAgent(const Seat& seat, const OptionValues& options);

  void prepare(const Budget& budget) override { train(&game_.initial_state(), budget); }
  void ponder(const State* state, const Budget& budget) override { train(state, budget); }
  Move choose(const Turn& turn, const Budget& budget) override;
  void observe(const Observation& observation) override;

  [[nodiscard]] const Strategy& strategy() const { return strategy_; }

 private:
  std::uint64_t train(const State* state, const Budget& budget);

  const Game& game_;
  Role role_;
  Random random_;
  Strategy strategy_;
  OutcomeSampling sampling_;
  InformationState information_state_;
  std::optional<belief::Belief> belief_;  // of oos, for its targets
};

}  // namespace ludex::regret
