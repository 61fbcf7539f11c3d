#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "search/eval/rounded_math.h"
#include "search/mcts/node.h"

// How a descent picks a role's move. A new rule is a function and a row in selection.cpp or mixing.cpp.
namespace ludex::mcts {

// A move that a descent may take.
struct Candidate {
  std::uint32_t arm = 0;
  float value = 0;   // its mean, with AMAF, the bias, the proofs and virtual losses worked in
  float visits = 0;  // 0 if nothing is known of it
  float variance = 0;
  float prior = 0;
};

struct Bandit {
  std::span<const Candidate> candidates;  // at least two
  float log_visits = 0;                   // of the node
  float exploration = 0;                  // the options c and epsilon, after their decay
  float epsilon = 0;
  float temperature = 0;
};

struct SelectionRule {
  std::string name;
  // Returns an index into the candidates.
  std::size_t (*select)(const Bandit& bandit, Random& random);
  float default_exploration = 0;  // with one playout to an iteration
  bool tries_each_first = true;   // it is asked only when every candidate has a visit
};

// For a node where several players choose at once, and should mix their moves.
struct MixingRule {
  std::string name;
  // Sets the probabilities, before exploration is mixed in.
  void (*strategy)(std::span<const Stake> stakes, float exploration, std::span<float> probabilities);
  // `strategy` is as above, and the arms do not yet count this reward.
  void (*update)(const RoleArms& side, std::span<const float> strategy, Pick pick, float reward);
};

const std::vector<SelectionRule>& selection_rules();
const std::vector<MixingRule>& mixing_rules();

// The first of those with the highest score.
template <class Score>
std::size_t highest(std::span<const Candidate> candidates, const Score& score) {
  std::size_t best = 0;
  float best_score = score(candidates[0]);
  for (std::size_t index = 1; index < candidates.size(); ++index) {
    const float own = score(candidates[index]);
    best = own > best_score ? index : best;
    best_score = std::max(own, best_score);
  }
  return best;
}

}  // namespace ludex::mcts
