#include "search/proof/sum_check.h"

#include <algorithm>

namespace ludex {

int goal_sum(const Game& game, const StateInfo& ending) {
  int total = 0;
  for (Role role = 0; role < game.role_count(); ++role)
    total += game.is_chance(role) ? 0 : ending.goals[role];
  return total;
}

ExhaustiveSumCheck::Answer ExhaustiveSumCheck::check(const State& root, int total, std::uint64_t most_steps) {
  // It bounds the memory, at some tens of MiB.
  constexpr std::uint64_t step_limit = 4'000'000;
  steps_ = 0;
  if (!met_.insert(root.hash()).second) return Answer::constant;
  Answer answer = Answer::unknown;
  try {
    open_ = {{root, machine_.inspect(root).choices}};
    answer = visit_open_states(total, std::min(most_steps, step_limit));
  } catch (const Cancelled&) {
    answer = Answer::unknown;
  }
  if (answer != Answer::constant) met_.clear();
  return answer;
}

ExhaustiveSumCheck::Answer ExhaustiveSumCheck::visit_open_states(int total, std::uint64_t most_steps) {
  std::vector<std::size_t> fresh;
  while (!open_.empty()) {
    expander_.clear();
    for (; !open_.empty() && expander_.size() < machine_.game().lanes(); open_.pop_back()) {
      if (!add_steps_from(open_.back(), most_steps)) return Answer::unknown;
    }
    expander_.advance();
    fresh.clear();
    for (std::size_t step = 0; step < expander_.size(); ++step) {
      if (expander_.faulty(step) || met_.insert(expander_.state(step).hash()).second) fresh.push_back(step);
    }
    expander_.inspect(fresh);
    for (const std::size_t step : fresh) {
      const StateInfo* position = expander_.position(step);
      if (position == nullptr) return Answer::unknown;
      if (!position->terminal) {
        open_.push_back({expander_.state(step), position->choices});
      } else if (goal_sum(machine_.game(), *position) != total) {
        return Answer::varies;
      }
    }
  }
  return Answer::constant;
}

// Returns whether there were steps enough for every joint move.
bool ExhaustiveSumCheck::add_steps_from(const OpenState& parent, std::uint64_t most_steps) {
  std::uint64_t joint_moves = 1;
  for (const Choices& choices : parent.choices) {
    joint_moves *= choices.moves.size();
    if (joint_moves > most_steps - steps_) return false;
  }
  steps_ += joint_moves;
  expander_.from(parent.state.view());
  JointMove moves;
  for (std::uint64_t number = 0; number < joint_moves; ++number) {
    moves.clear();
    std::uint64_t rest = number;
    for (const Choices& choices : parent.choices) {
      moves.push_back(choices.moves[rest % choices.moves.size()]);
      rest /= choices.moves.size();
    }
    expander_.add(moves);
  }
  return true;
}

}  // namespace ludex
