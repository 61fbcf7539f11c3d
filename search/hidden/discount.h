#pragma once

#include <optional>
#include <span>
#include <string>

#include "search/eval/rollout_evaluator.h"
#include "search/sampling_agent.h"

namespace ludex::hidden {

// Makes a quick win worth more than a slow one, and a slow loss more than a quick one. Where nearly all
// playouts end alike, their lengths still tell the moves apart.
class Discount {
 public:
  static AgentOption option();
  static std::optional<std::string> objection(const OptionValues& options);

  // The evaluator's plan must ask for lengths.
  Discount(eval::RolloutEvaluator& evaluator, const OptionValues& options, Role searcher);

  // It has yet to see whether the game is long. It goes by one batch, which should be a large one.
  [[nodiscard]] bool is_undecided() const { return is_automatic_ && strength_ > 0 && !has_measured_; }
  [[nodiscard]] bool is_in_force() const { return strength_ > 0; }
  void begin_search();
  // After each batch of playouts.
  void measure();

  // These change the rewards of a leaf that lies `depth` steps below the root.
  void of_playouts(std::size_t leaf, std::size_t depth, std::span<float> rewards);
  void of_terminal(std::size_t depth, std::span<float> rewards);

  // Adding this to the searcher's mean rewards makes them estimates of its goal again.
  [[nodiscard]] double offset() const { return plain_.samples > 0 ? plain_.mean() - discounted_.mean() : 0; }

 private:
  void set_strength(double strength);
  [[nodiscard]] float factor_after(std::size_t steps) const;

  eval::RolloutEvaluator& evaluator_;
  Role searcher_;
  bool is_automatic_;
  bool has_measured_ = false;
  double strength_ = 0;

  // Of this search:
  double steps_ = 0;
  double playouts_ = 0;
  MoveScore plain_, discounted_;
};

}  // namespace ludex::hidden
