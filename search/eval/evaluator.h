#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "interpreter/game.h"

namespace ludex::eval {

// A role's choice in a state.
struct Decision {
  StateView state;
  Role role = 0;
  std::span<const Move> moves;
  std::span<const Move> joint_move;  // any legal one, for the moves of the other roles
};

// All that a search knows of a state beyond the rules: its value, and a prior for each move. Both are asked
// for in batches, as the lanes and a network need. An evaluator serves one thread, and may throw Cancelled.
class Evaluator {
 public:
  Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  // For each of these states, which are not terminal, and then each role, on the scale of goals. Minimax
  // needs a state always to get the same values, below the role's highest goal.
  virtual void evaluate(States states, std::vector<double>& values) = 0;
  // For each decision and then each of its moves, from 0 for the worst to 1 for the best.
  virtual void rate_moves(std::span<const Decision> decisions, std::vector<float>& priors) {
    priors.clear();
    for (const Decision& decision : decisions) priors.insert(priors.end(), decision.moves.size(), 0.5F);
  }

  // Whether a batch saves nothing, so that a value should be found only when needed, and then kept.
  [[nodiscard]] virtual bool is_costly() const { return false; }
  // How many games all its values so far took.
  [[nodiscard]] virtual std::uint64_t playouts() const { return 0; }

  // If its values are samples, it draws others from now on, and returns true.
  virtual bool resample() { return false; }

  [[nodiscard]] virtual bool trains() const { return false; }
  // Changes the values, so it must come before any search. An iteration is one step of self-play.
  virtual void train(const Deadline& /*deadline*/, std::uint64_t /*iterations*/) {}
};

// One state's values, on the scale on which a goal of 100 is 1.
inline void read_rewards(const std::vector<double>& values, std::size_t state, std::span<float> rewards) {
  for (Role role = 0; role < rewards.size(); ++role)
    rewards[role] = static_cast<float>(values[state * rewards.size() + role] / 100);
}

// Turns one decision's scores into priors.
inline void stretch(std::span<float> scores) {
  const auto [lowest, highest] = std::ranges::minmax(scores);
  for (float& score : scores) score = highest > lowest ? (score - lowest) / (highest - lowest) : 0.5F;
}

}  // namespace ludex::eval
