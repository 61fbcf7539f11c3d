#pragma once

#include "search/belief/particle.h"
#include "search/expander.h"

namespace ludex::belief {

// Tries steps in many histories at once, and keeps those that show a role what it saw.
class Stepper {
 public:
  struct Attempt {
    HistoryPointer from;
    JointMove moves;
    const Observation* seen;
    std::size_t percepts_matched = 0;  // set by run
  };

  Stepper(StateMachine& machine, Role role);

  [[nodiscard]] const Game& game() const { return machine_.game(); }
  [[nodiscard]] Role role() const { return role_; }
  // Whether the role's move is given, and so not drawn.
  [[nodiscard]] bool is_known(Role role, const Observation& seen) const {
    return role == role_ && (seen.own_move != no_move || roles_may_rest_);
  }
  // Whether the role could have made its move here.
  [[nodiscard]] bool allows(const HistoryNode& node, const Observation& seen) const;

  // That of the other roles' part in these moves; 0 if one is not legal.
  [[nodiscard]] double probability_of(const HistoryNode& node, const JointMove& moves,
                                      const Observation& seen) const;
  [[nodiscard]] bool is_up_to_chance(const HistoryNode& node) const;

  // Null if the rules are at fault there.
  HistoryPointer start(State state, ListsPointer lists);
  // Fills in their choices. All are null if the rules are at fault in any.
  std::vector<HistoryPointer> complete(std::vector<HistoryNode> drafts);
  // For each attempt, the node that it leads to, or null. Throws Cancelled.
  std::vector<HistoryPointer> run(std::vector<Attempt>& attempts);

 private:
  StateMachine& machine_;
  Role role_;
  bool roles_may_rest_;  // otherwise no_move means that the role was not told its own move
  Expander expander_;
};

}  // namespace ludex::belief
