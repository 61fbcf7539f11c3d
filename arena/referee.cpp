#include "arena/referee.h"

#include <fmt/core.h>

#include <stdexcept>

#include "interpreter/faults.h"

namespace ludex {
namespace {

class Referee {
 public:
  Referee(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents, const TimeControl& control,
          Random& chance)
      : machine_(machine),
        game_(machine.game()),
        hidden_(game_.traits().hidden_information),
        agents_(agents),
        control_(control),
        chance_(chance),
        used_(agents.size()) {}

  void play(MatchRecord& record) {
    state_ = with_setup(game_.initial_state(), record.setup);
    Position position = machine_.inspect(state_);
    for (const auto& agent : agents_) {
      if (agent && control_.start_clock) agent->prepare({Deadline::after(*control_.start_clock)});
    }
    for (; !position.terminal; position = machine_.inspect(state_)) {
      if (record.moves.size() == limits::match_steps) throw faults::endless();
      JointMove moves;
      for (Role role = 0; role < agents_.size(); ++role) moves.push_back(ask(role, position.choices[role]));
      record.moves.push_back(moves);
      make(moves);
    }
    record.goals = position.goals;
    record.scores = position.scores;
  }

 private:
  Move ask(Role role, const Choices& choices) {
    if (!agents_[role] || choices.moves.front() == no_move) return choices.moves[choices.draw(chance_)];
    const Clock::time_point asked = Clock::now();
    const Move move = agents_[role]->choose({choices.moves, hidden_ ? nullptr : &state_},
                                            budget_for_move(control_, used_[role]));
    used_[role] += Clock::now() - asked;
    if (std::ranges::count(choices.moves, move) == 0) {
      throw std::logic_error(fmt::format("the agent for {} chose an illegal move", game_.role_name(role)));
    }
    return move;
  }

  void make(const JointMove& moves) {
    Successor next = machine_.advance(state_, moves, hidden_ ? Percepts::report : Percepts::skip);
    for (Role role = 0; role < agents_.size(); ++role) {
      if (!agents_[role]) continue;
      agents_[role]->observe(hidden_ ? Observation{moves[role], next.percepts[role], {}}
                                     : Observation{moves[role], {}, moves});
    }
    state_ = std::move(next.state);
  }

  StateMachine& machine_;
  const Game& game_;
  bool hidden_;
  std::span<const std::unique_ptr<Agent>> agents_;
  const TimeControl& control_;
  Random& chance_;
  std::vector<Seconds> used_;
  State state_;
};

}  // namespace

Budget budget_for_move(const TimeControl& control, Seconds used) {
  // The length of a game is unknown, so each move takes a fixed share of what is left.
  constexpr double moves_to_plan_for = 20;
  std::optional<Seconds> time = control.per_move;
  if (control.per_game) {
    const Seconds share = std::max(*control.per_game - used, Seconds::zero()) / moves_to_plan_for;
    time = std::min(time.value_or(share), share);
  }
  return {time ? Deadline::after(*time) : Deadline{}, control.iterations.value_or(Budget::unlimited)};
}

void play_match(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents,
                const TimeControl& control, Random& chance, MatchRecord& record) {
  Referee(machine, agents, control, chance).play(record);
}

}  // namespace ludex
