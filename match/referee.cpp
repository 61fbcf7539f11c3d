#include "match/referee.h"

#include <fmt/format.h>

#include <map>
#include <stdexcept>

#include "base/process/suspension.h"
#include "interpreter/faults.h"
#include "search/hidden/kinds.h"

namespace ludex {
namespace {

class Referee {
 public:
  Referee(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents, const TimeControl& control,
          Random& chance, MatchRecord& record)
      : machine_(machine),
        game_(machine.game()),
        hidden_(game_.traits().hidden_information),
        agents_(agents),
        control_(control),
        chance_(chance),
        record_(record) {
    for (Role role = 0; role < agents.size(); ++role) {
      if (auto* outside = dynamic_cast<OutsideAgent*>(agents[role].get())) outside_[role] = outside;
    }
  }

  void play() {
    record_.efforts.assign(agents_.size(), {});
    record_.times = {std::chrono::system_clock::now()};
    state_ = with_setup(game_.initial_state(), record_.setup);
    StateInfo position = machine_.inspect(state_);
    start();
    for (; !position.terminal; position = machine_.inspect(state_)) {
      if (record_.moves.size() == limits::match_steps) throw faults::endless();
      record_.moves.push_back(ask_all(position));
      record_.times.push_back(std::chrono::system_clock::now());
      make(record_.moves.back());
    }
    record_.goals = position.goals;
    record_.scores = position.scores;
    for (const auto& [role, agent] : outside_) agent->finish();
  }

 private:
  void start() {
    for (const auto& [role, agent] : outside_) agent->send_start(control_);
    for (const auto& agent : agents_) {
      if (agent) hidden::show_setups_if_it_cheats(*agent, record_.setup);
      if (agent && control_.start_clock) agent->prepare({Deadline::after(*control_.start_clock)});
    }
    for (const auto& [role, agent] : outside_) {
      if (const std::optional<Miss> miss = agent->await_start())
        record_.incidents.push_back({{}, role, *miss});
    }
  }

  JointMove ask_all(const StateInfo& position) {
    JointMove moves(agents_.size());
    for (const auto& [role, agent] : outside_) agent->send_turn();
    for (Role role = 0; role < agents_.size(); ++role) {
      if (!outside_.contains(role)) moves[role] = ask(role, position.choices[role]);
    }
    for (const auto& [role, agent] : outside_) moves[role] = collect(*agent, role, position.choices[role]);
    return moves;
  }

  Move ask(Role role, const Choices& choices) {
    if (!agents_[role] || choices.moves.front() == no_move) return choices.moves[choices.draw(chance_)];
    Agent& agent = *agents_[role];
    Effort& effort = record_.efforts[role];
    const Clock::time_point asked = Clock::now();
    const Budget budget = budget_for_move(control_, effort.time);
    process::Suspensions suspensions;
    const Move move = agent.choose({choices.moves, hidden::state_for(agent, game_.traits(), state_)}, budget);
    const Clock::time_point answered = Clock::now();
    // A move is not charged for the time in which Ctrl-Z held it up.
    effort.time +=
        (suspensions.any_new() ? std::clamp(budget.deadline.time, asked, answered) : answered) - asked;
    ++effort.moves;
    effort.nodes += agent.report().nodes;
    effort.playouts += agent.report().playouts;
    if (std::ranges::count(choices.moves, move) == 0) {
      throw std::logic_error(fmt::format("the agent for {} chose an illegal move", game_.role_name(role)));
    }
    return move;
  }

  Move collect(OutsideAgent& agent, Role role, const Choices& choices) {
    const OutsideAgent::Answer answer = agent.await_move(choices.moves);
    Effort& effort = record_.efforts[role];
    effort.time += answer.time;
    ++effort.moves;
    if (!answer.miss) return answer.move;
    ++effort.substituted;
    record_.incidents.push_back({record_.moves.size(), role, *answer.miss});
    return choices.moves[choices.draw(chance_)];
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
  MatchRecord& record_;
  std::map<Role, OutsideAgent*> outside_;
  State state_;
};

}  // namespace

Budget budget_for_move(const TimeControl& control, Seconds used) {
  // The length of a game is unknown, so each move takes a fixed share of what is left.
  constexpr double moves_to_plan_for = 20;
  std::optional<Seconds> time = control.per_move;
  if (control.per_game) {
    // An overspent clock ran out in the past, so a grace that counts from the deadline is given only once.
    const Seconds left = *control.per_game - used;
    const Seconds share = std::min(left, left / moves_to_plan_for);
    time = std::min(time.value_or(share), share);
  }
  return {time ? Deadline::after(*time) : Deadline{}, control.iterations.value_or(Budget::unlimited)};
}

Move OutsideAgent::choose(const Turn& /*turn*/, const Budget& /*budget*/) {
  throw UsageError("an agent in another process can only play whole matches");
}

void play_match(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents,
                const TimeControl& control, Random& chance, MatchRecord& record) {
  Referee(machine, agents, control, chance, record).play();
}

}  // namespace ludex
