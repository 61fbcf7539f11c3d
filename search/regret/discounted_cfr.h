#pragma once

#include <optional>

#include "base/progress.h"
#include "search/agent.h"
#include "search/regret/exploitability.h"

namespace ludex::regret {

struct MeasuredProfile {
  Profile profile;
  Appraisal by_goal;
};

// Discounted counterfactual regret minimisation (Brown and Sandholm, "Solving imperfect-information games via
// discounted regret minimization", 2019), with their exponents 3/2, 0 and 2 and the players updated in turn.
// An iteration goes over the whole graph for each player.
//
// It departs from them in two ways:
// - Nodes are weighed as if the players erred now and then, ever more rarely. A set that only a blunder leads
//   to then goes on learning, so that the blunder is punished.
// - Where nothing is hidden, a state has no one history to weigh it by. Each is a game of its own, whose
//   payoffs are the values of the next states under the average strategy.
class DiscountedCfr {
 public:
  explicit DiscountedCfr(const GameGraph& graph);

  // Until the budget is spent, or it has a strategy whose exploitability is at most `target`.
  void improve(const Budget& budget, double target, const Progress& progress = ignore_progress);

  [[nodiscard]] std::uint64_t iterations() const { return iterations_; }
  // The least exploitable of the average strategies that it has measured. Only in a constant-sum game for two
  // are those sure to near an equilibrium.
  [[nodiscard]] const std::optional<MeasuredProfile>& best() const { return best_; }

 private:
  void update(Role role);
  void measure();

  const GameGraph& graph_;
  GraphPasses passes_;
  std::uint64_t iterations_ = 0;
  Profile regrets_;
  Profile current_;
  Profile sums_;
  Profile average_;
  std::optional<MeasuredProfile> best_;
};

}  // namespace ludex::regret
