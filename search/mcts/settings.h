#pragma once

#include <vector>

#include "search/agent_options.h"
#include "search/eval/rewards.h"
#include "search/mcts/selection.h"

namespace ludex::mcts {

enum class Amaf : std::uint8_t { off, amaf, rave, grave };

// The agent's options, read for one seat. docs/agents/mcts.md explains each.
struct MctsSettings : eval::RolloutSettings {
  MctsSettings(const Seat& seat, const OptionValues& options);

  [[nodiscard]] bool uses_priors() const { return bias > 0 || widening > 0 || !selection->tries_each_first; }

  // Its constants at an iteration, counted from 1.
  [[nodiscard]] Bandit bandit_for(std::uint64_t iteration) const;
  // Threads share a tree, unless the search must be repeatable or the trees vote.
  [[nodiscard]] bool shares_a_tree(const Budget& budget) const {
    return trees == 1 &&
           (budget.iterations == Budget::unlimited || budget.deadline.time != Clock::time_point::max());
  }
  [[nodiscard]] std::size_t bytes_for_a_tree(const Budget& budget) const {
    return shares_a_tree(budget) ? memory_bytes : memory_bytes / (trees > 1 ? trees : threads);
  }

  std::size_t leaves;     // in a batch, at most
  bool leaves_are_fixed;  // or else batches follow the budget
  std::size_t trees;
  std::size_t threads;
  std::size_t memory_bytes;

  const SelectionRule* selection;
  const MixingRule* mixing;  // null for decoupled selection
  float exploration;
  bool explores_for_playouts;  // less than one playout would need, as it does by default
  float epsilon;
  float temperature;
  float decay;
  float gamma;
  float bias;
  float widening;

  Amaf amaf;
  float amaf_weight;
  float amaf_bias;
  float amaf_ref;

  bool solves;
  std::optional<float> total_reward;  // of two players, if the solver may count on it
  bool ties_matter;  // moves that are equal for their mover may differ for others, so each has to be solved
  bool sees_wins;
  bool transpositions;
  bool reuses;
};

std::vector<AgentOption> agent_options();

}  // namespace ludex::mcts
