#pragma once

#include "search/agent_spec.h"
#include "search/belief/belief.h"

namespace ludex::hidden {

// An agent that keeps a belief, and searches its worlds.
class BelievingAgent : public Agent {
 public:
  // Those of the belief, which every such kind takes.
  static std::vector<AgentOption> options();

  BelievingAgent(const Seat& seat, const OptionValues& options);

  Move choose(const Turn& turn, const Budget& budget) final;
  void observe(const Observation& observation) final;
  void ponder(const State* state, const Budget& budget) final;

 protected:
  // The role has a choice, or `turn.analyse` is set. In a world that is out of date, its moves may be others.
  virtual Move search(const belief::Worlds& worlds, const Turn& turn, const Budget& budget) = 0;

 private:
  void update_belief(const Budget& budget);
  [[nodiscard]] std::string describe_belief() const;

  const TermStore& terms_;
  std::optional<belief::Belief> belief_;  // none in a game that hides nothing
};

}  // namespace ludex::hidden
