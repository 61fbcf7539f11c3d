#include "interpreter/game.h"

#include <array>
#include <set>

#include "gdl/program.h"
#include "interpreter/stepwise_playouts.h"

namespace ludex {

std::vector<Role> GameTraits::players() const {
  std::vector<Role> players;
  for (Role role = 0; role < roles.size(); ++role) {
    if (chance != role) players.push_back(role);
  }
  return players;
}

std::vector<int> GameTraits::possible_goals(Role role) const {
  const auto is_written_out = [](const gdl::Pattern& part) {
    return part.kind == gdl::Pattern::Kind::ground;
  };
  std::set<int> goals;
  for (const std::size_t rule : program->relations[gdl::keyword::goal].rules) {
    const std::vector<gdl::Pattern>& head = program->rules[rule].head.arguments;
    if (is_written_out(head[0]) && head[0].term != roles[role]) continue;
    if (is_written_out(head[1])) goals.insert(gdl::goal_value(head[1].term, *terms).value_or(0));
    for (int goal = 0; !is_written_out(head[1]) && goal <= 100; ++goal) goals.insert(goal);
  }
  return {goals.begin(), goals.end()};
}

int GameTraits::highest_goal(Role role) const {
  const std::vector<int> goals = possible_goals(role);
  return goals.empty() ? 0 : goals.back();
}

std::optional<int> Game::constant_sum() const {
  std::call_once(sum_is_known_, [&] {
    if (traits_.players().size() == 2) constant_sum_ = prove_constant_sum();
  });
  return constant_sum_;
}

std::vector<const State*> addresses_of(std::span<const State> states) {
  std::vector<const State*> addresses;
  addresses.reserve(states.size());
  for (const State& state : states) addresses.push_back(&state);
  return addresses;
}

std::vector<const State*> addresses_of(std::span<const Successor> successors) {
  std::vector<const State*> addresses;
  addresses.reserve(successors.size());
  for (const Successor& successor : successors) addresses.push_back(&successor.state);
  return addresses;
}

PlayoutResults StateMachine::play_out(States starts, const PlayoutPlan& plan, Random& random) {
  return play_out_stepwise(*this, starts, plan, random);
}

void StateMachine::inspect_into(const State& state, StateInfo& position) {
  inspect_all(std::array{&state}, one_position_);
  std::swap(position, one_position_.front());
}

void StateMachine::advance_into(const State& state, std::span<const Move> moves, State& next) {
  advance_all(std::array{Transition{&state, moves}}, Percepts::skip, one_successor_);
  std::swap(next, one_successor_.front().state);
}

bool StateMachine::is_terminal(const State& state) {
  inspect_into(state, probed_);
  return probed_.terminal;
}

StateInfo StateMachine::inspect(const State& state) {
  std::vector<StateInfo> positions;
  inspect_all(std::array{&state}, positions);
  return std::move(positions.front());
}

Successor StateMachine::advance(const State& state, std::span<const Move> moves, Percepts percepts) {
  std::vector<Successor> successors;
  advance_all(std::array{Transition{&state, moves}}, percepts, successors);
  return std::move(successors.front());
}

PlayoutResults StateMachine::play_out_from(const State& start, std::uint64_t playouts, Random& random) {
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  return play_out(std::array{&start}, plan, random);
}

}  // namespace ludex
