#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "interpreter/game.h"
#include "search/minimax/bounds.h"

namespace ludex::minimax {

// Values states that are not terminal, where a search stops. A state always gets the same values.
class Leaves {
 public:
  Leaves() = default;
  Leaves(const Leaves&) = delete;
  Leaves& operator=(const Leaves&) = delete;
  virtual ~Leaves() = default;

  // For each state and then each role.
  virtual void value_all(States states, std::vector<Value>& values) = 0;
  // Whether a batch saves nothing, so that a value should be found only when needed, and then kept.
  [[nodiscard]] virtual bool is_costly() const { return false; }
  // How many random games all the values so far took.
  [[nodiscard]] virtual std::uint64_t playouts() const { return 0; }
  [[nodiscard]] virtual bool learns() const { return false; }
  // Changes the values, so it must come before any search. An iteration is one step of self-play.
  virtual void learn(const Deadline& /*deadline*/, std::uint64_t /*iterations*/) {}
};

// The lowest and highest goals that the rules give to a role. Estimates lie strictly between them, so that
// a real win is better than any estimate and a real loss worse.
class GoalRange {
 public:
  GoalRange(const GameTraits& game, Role role);

  // A lead runs from -1, for the lowest goal, to 1.
  [[nodiscard]] double lead_of(double goal) const;
  [[nodiscard]] Value estimate(double lead) const;

 private:
  double middle_ = 50;
  double reach_ = 50;
};

std::vector<GoalRange> goal_ranges(const GameTraits& game);

// Maps any number to between -1 and 1, by arithmetic that is the same on every processor.
inline double squashed(double number) { return number / (1 + (number < 0 ? -number : number)); }

// All of these use the machine for as long as they last.
std::unique_ptr<Leaves> constant_leaves(StateMachine& machine);
// `scale` is the heuristic's lead that is half-way from even to won. By default random games set it.
std::unique_ptr<Leaves> heuristic_leaves(StateMachine& machine, std::optional<double> scale);
std::unique_ptr<Leaves> playout_leaves(StateMachine& machine, std::optional<std::uint64_t> playouts);
std::unique_ptr<Leaves> learned_leaves(StateMachine& machine, std::uint64_t seed);

}  // namespace ludex::minimax
