#pragma once

#include <vector>

#include "interpreter/game.h"

namespace ludex {

// Makes many steps in one pass, and inspects the states that they lead to. A fault of the rules spoils only
// the step that meets it, so that a search can go on in a game that is ill formed somewhere.
class Expander {
 public:
  explicit Expander(StateMachine& machine) : machine_(machine), roles_(machine.game().role_count()) {}

  void clear();
  // Adds a state for the steps that follow to start from.
  void from(StateView state);
  // Returns the step's number.
  std::size_t add(std::span<const Move> moves);
  [[nodiscard]] std::size_t size() const { return origins_.size(); }

  // Throws Cancelled.
  void advance(Percepts percepts = Percepts::skip);
  // Inspects just these steps, so that known states can be left out.
  void inspect(std::span<const std::size_t> steps);
  void advance_and_inspect(Percepts percepts = Percepts::skip);

  [[nodiscard]] const State& state(std::size_t step) const { return successors_[step].state; }
  [[nodiscard]] const std::vector<Term>& percepts(std::size_t step, Role role) const {
    return successors_[step].percepts[role];
  }
  // Null if the step or its state has a fault.
  [[nodiscard]] const StateInfo* position(std::size_t step) const {
    return faulty_[step] ? nullptr : &positions_[inspected_as_[step]];
  }
  [[nodiscard]] bool is_inspected(std::size_t step) const { return inspected_as_[step] != not_inspected; }
  [[nodiscard]] bool faulty(std::size_t step) const { return faulty_[step]; }

 private:
  static constexpr std::size_t not_inspected = ~std::size_t{0};

  StateMachine& machine_;
  std::size_t roles_;
  std::vector<State> parents_;  // beyond the count, they are kept for their memory
  std::size_t parent_count_ = 0;
  std::vector<std::size_t> origins_;
  std::vector<Move> moves_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
  std::vector<std::size_t> steps_;
  std::vector<const State*> inspected_;
  std::vector<std::size_t> inspected_as_;
  std::vector<StateInfo> positions_;
  std::vector<bool> faulty_;
};

}  // namespace ludex
