#pragma once

#include <memory>
#include <vector>

#include "interpreter/game.h"
#include "search/observation.h"
#include "search/prior/list_model.h"

namespace ludex::belief {

// The private set-ups that a role was not told, in the order of the roles that brought them.
using Lists = std::vector<prior::Counts>;
using ListsPointer = std::shared_ptr<const Lists>;

// One state of a possible history. Histories share their beginnings.
struct HistoryNode {
  std::shared_ptr<const HistoryNode> before;  // null at the start
  JointMove moves;                            // that led here
  State state;
  std::vector<Choices> choices;  // without the moves that chance never makes; empty if terminal
  std::uint64_t history_hash = 0;
  ListsPointer lists = {};  // that this state supposes; earlier nodes may keep lists that have been replaced
};
using HistoryPointer = std::shared_ptr<const HistoryNode>;

// A history's nodes, for each step from 0.
using Path = std::vector<const HistoryNode*>;
Path path_to(const HistoryNode* node);

// A history that agrees with all that the role did and saw.
struct Particle {
  HistoryPointer now;
  double weight = 1;
};
using Particles = std::vector<Particle>;

// The number of moves, if it is not one of them.
inline std::size_t index_of(Move move, const Choices& choices) {
  return static_cast<std::size_t>(std::ranges::find(choices.moves, move) - choices.moves.begin());
}
// That of each move, when chance keeps to its odds and players choose uniformly.
double probability_of(const Choices& choices, std::size_t index);

enum class Alike : bool { in_state, in_history };

// Makes the weights add up to 1, and unites particles that are alike. Of their histories it keeps one, in
// proportion to its weight.
void merge(Particles& particles, Alike alike, Random& random);
std::size_t count_states(const Particles& particles);
// `count` particles of equal weight, by systematic resampling.
Particles resample(const Particles& particles, std::size_t count, Random& random);

}  // namespace ludex::belief
