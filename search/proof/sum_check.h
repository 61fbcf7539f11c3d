#pragma once

#include <absl/container/flat_hash_set.h>

#include "search/expander.h"

namespace ludex {

// The players' goals, added up.
int goal_sum(const Game& game, const StateInfo& ending);

// The sums at the ends of the game that a search has seen.
class GoalSums {
 public:
  void note(const Game& game, const StateInfo& ending) { note(goal_sum(game, ending)); }
  void add(const GoalSums& others) {
    differ_ |= others.differ_;
    if (others.first_) note(*others.first_);
  }
  // If they are all the same.
  [[nodiscard]] std::optional<int> common() const { return differ_ ? std::nullopt : first_; }

 private:
  void note(int sum) {
    differ_ |= first_.value_or(sum) != sum;
    first_ = first_.value_or(sum);
  }

  std::optional<int> first_;
  bool differ_ = false;
};

// Shows a constant sum where the rules do not, by visiting every state that play can still reach.
class ExhaustiveSumCheck {
 public:
  explicit ExhaustiveSumCheck(StateMachine& machine) : machine_(machine), expander_(machine) {}

  enum class Answer : std::uint8_t { constant, varies, unknown };

  // `root` is not terminal, and `total` is the same in every call. It gives up at the machine's deadline.
  Answer check(const State& root, int total, std::uint64_t most_steps);
  // Of the last call.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  struct OpenState {
    State state;
    std::vector<Choices> choices;
  };

  Answer visit_open_states(int total, std::uint64_t most_steps);
  bool add_steps_from(const OpenState& parent, std::uint64_t most_steps);

  StateMachine& machine_;
  Expander expander_;
  absl::flat_hash_set<std::uint64_t> met_;  // between calls, states below which the sum is constant
  std::vector<OpenState> open_;
  std::uint64_t steps_ = 0;
};

}  // namespace ludex
