#pragma once

#include "search/belief/belief.h"
#include "search/hidden/kinds.h"

namespace ludex::hidden {

class CarryOver;

// An agent that keeps a belief, and searches its particles.
class BelievingAgent : public Agent, public Believer {
 public:
  // Those of the belief, which every such kind takes.
  static std::vector<AgentOption> options();
  // Throws InputError for a prior that is damaged or for another game.
  static std::optional<std::string> objection(const GameTraits& game, const OptionValues& options);

  BelievingAgent(const Seat& seat, const OptionValues& options);
  // No call tells an agent that its match is over, so it is now that it saves what it carries over.
  ~BelievingAgent() override;

  Move choose(const Turn& turn, const Budget& budget) final;
  void observe(const Observation& observation) final;
  void ponder(const State* state, const Budget& budget) final;
  [[nodiscard]] Consistency consistency() const final { return consistency_; }

 protected:
  // The role has a choice, or `turn.analyse` is set. In a particle that is out of date, its moves may be
  // others.
  virtual Move search(const belief::Particles& particles, const Turn& turn, const Budget& budget) = 0;
  virtual void note(const Observation& /*observation*/) {}
  // Null in a game that hides nothing.
  [[nodiscard]] const belief::Belief* belief() const { return belief_ ? &*belief_ : nullptr; }

 private:
  [[nodiscard]] std::string describe_belief() const;

  std::optional<belief::Belief> belief_;  // none in a game that hides nothing
  std::unique_ptr<CarryOver> carry_over_;
  bool has_observed_ = false;
  Consistency consistency_;
};

}  // namespace ludex::hidden
