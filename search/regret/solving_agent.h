#pragma once

#include "search/regret/discounted_cfr.h"
#include "search/regret/strategy_player.h"

namespace ludex::regret {

// Solves a game with hidden information within the budgets that it is given, and plays that strategy.
class SolvingAgent final : public StrategyPlayer {
 public:
  // Null if the game is plainly too large, or has set-ups.
  static std::unique_ptr<SolvingAgent> for_a_small_game(const Seat& seat, std::size_t most_bytes);

  SolvingAgent(const Seat& seat, std::size_t most_bytes);

  // Returns the iterations that it used. One lists a step of the game, or goes over 64 of those again.
  // Its strategy stays as it is once it has made a choice, so that the whole of it is the one measured.
  std::uint64_t solve(const Budget& budget);
  // Whether a best response gains little, against the spread of the goals.
  [[nodiscard]] bool is_near_an_equilibrium() const;
  // Whether its strategy has the decision in hand.
  [[nodiscard]] bool knows(const Turn& turn) const { return set_after(seen_, turn) != nullptr; }

  Move choose(const Turn& turn, const Budget& budget) override;
  [[nodiscard]] std::vector<double> odds_after(std::span<const Observation> seen,
                                               const Turn& turn) const override;

 private:
  std::uint64_t build_graph(const Budget& budget);
  [[nodiscard]] const GameGraph::Set* set_after(std::span<const Observation> seen, const Turn& turn) const;
  void report_values(const GameGraph::Set& set, const Deadline& deadline);

  GameSize size_;
  std::size_t most_bytes_;
  std::optional<GameGraph> graph_;
  std::optional<DiscountedCfr> cfr_;
  bool is_settled_ = false;
};

}  // namespace ludex::regret
