#pragma once

#include "interpreter/game.h"
#include "search/net/turns/turn_tree.h"

namespace ludex::native {
struct Workspace;
}

namespace ludex::net {

// Who has a choice in a state.
struct NextStep {
  TurnTree::Step step = TurnTree::Step::forced;
  Role mover = 0;

  static NextStep of(const Game& game, const StateInfo& position);
  void add_chooser(const Game& game, Role role);
};

// Finds that in the lanes without listing any moves, which would take most of a search's time.
class StepFinder {
 public:
  // The game must have a circuit, and outlive it.
  explicit StepFinder(const Game& game);
  StepFinder(const StepFinder&) = delete;
  StepFinder& operator=(const StepFinder&) = delete;
  ~StepFinder();

  // Nothing for a state that is terminal, or in which a role has no move.
  void find(States states, std::vector<std::optional<NextStep>>& steps);

 private:
  void find_in_lanes(States states, std::span<std::optional<NextStep>> steps);

  const Game& game_;
  std::unique_ptr<native::Workspace> workspace_;
};

}  // namespace ludex::net
