#pragma once

#include "search/known_odds.h"

namespace ludex::regret {

// Plays by odds that it looks up, and at random where it finds none.
class StrategyPlayer : public Agent, public KnownOdds {
 public:
  explicit StrategyPlayer(const Seat& seat) : game_(seat.game), role_(seat.role), random_(seat.seed) {}

  Move choose(const Turn& turn, const Budget& budget) override;
  void observe(const Observation& observation) final;

 protected:
  const Game& game_;
  Role role_;
  std::vector<Observation> seen_;

 private:
  Random random_;
};

}  // namespace ludex::regret
