#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.h"
#include "gdl/term.h"

// The values that pass between engines and agents. They mean the same on both engines.
namespace ludex {

// An index into Game::roles.
using Role = std::size_t;

using Move = Term;
// The only move of a role that does not act in this step.
inline constexpr Move no_move = no_term;
// One move for each role.
using JointMove = std::vector<Move>;

// A set of facts.
class State {
 public:
  State() = default;
  explicit State(std::vector<Term> facts) : facts_(std::move(facts)) {
    if (!std::is_sorted(facts_.begin(), facts_.end())) std::sort(facts_.begin(), facts_.end());
    facts_.erase(std::unique(facts_.begin(), facts_.end()), facts_.end());
  }

  // From the facts of a State.
  void assign_sorted(std::span<const Term> facts) { facts_.assign(facts.begin(), facts.end()); }

  // In no meaningful order.
  [[nodiscard]] const std::vector<Term>& facts() const { return facts_; }

  // The same in every run and on both engines, so it may be stored.
  [[nodiscard]] std::uint64_t key(const TermStore& terms) const {
    std::uint64_t key = 0;
    for (const Term fact : facts_) key += terms.stable_hash(fact);
    return key;
  }

  friend bool operator==(const State&, const State&) = default;

 private:
  std::vector<Term> facts_;
};

// Of a State's facts. It is quicker than the key, but differs between runs.
inline std::uint64_t quick_hash(std::span<const Term> facts) {
  std::uint64_t hash = 0;
  for (const Term fact : facts) hash = hash_step(hash, fact);
  return hash;
}

// What one role may do in a state.
struct Choices {
  std::vector<Move> moves;             // never empty, and in the order of TermStore::compare
  std::vector<std::uint32_t> weights;  // the odds of a chance role's moves; empty if they are equal

  // The index of a move, as chance or a uniformly random player would pick it.
  [[nodiscard]] std::size_t draw(Random& random) const {
    return weights.empty() ? random.below(moves.size()) : random.weighted(weights);
  }

  friend bool operator==(const Choices&, const Choices&) = default;
};

// Only the chance role may end a game without a goal.
inline constexpr int no_goal = -1;

// What the rules say of a state.
struct StateInfo {
  bool terminal = false;
  std::vector<Choices> choices;  // for each role, unless terminal
  std::vector<int> goals;        // for each role, if terminal
  // Points beside the goal: for each role that has just one, if terminal and the game keeps a score.
  std::vector<std::optional<std::int32_t>> scores;

  friend bool operator==(const StateInfo&, const StateInfo&) = default;
};

struct Successor {
  State state;
  std::vector<std::vector<Term>> percepts;  // for each role, sorted; empty unless asked for

  friend bool operator==(const Successor&, const Successor&) = default;
};

}  // namespace ludex
