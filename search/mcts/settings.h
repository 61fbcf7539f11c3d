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

  std::size_t leaves;     // in a batch, at most
  bool leaves_are_fixed;  // or else batches follow the budget
  std::size_t trees;
  std::size_t memory_bytes;  // for each tree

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
  bool transpositions;
  bool reuses;
};

std::vector<AgentOption> agent_options();

}  // namespace ludex::mcts
