#include "match/referee.h"

#include <map>

#include "base/limits.h"
#include "match/match.h"

namespace ludex {
namespace {

// Drives a match to its end, holds the agents to their clocks, and keeps the record.
class Referee {
 public:
  Referee(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents, const TimeControl& control,
          Random& chance, MatchRecord& record, std::stop_token stop)
      : match_(machine, MatchHistory(machine, record.setup)),
        control_(control),
        chance_(chance),
        substitutes_(~Random(chance).bits()),
        record_(record),
        stop_(std::move(stop)) {
    for (Role role = 0; role < agents.size(); ++role) {
      if (!agents[role]) continue;
      SeatedAgent& seat = match_.seat(role, *agents[role], control);
      if (auto* outside = dynamic_cast<OutsideAgent*>(agents[role].get())) {
        outside_[role] = outside;
      } else {
        inside_[role] = &seat;
      }
    }
  }

  void play() {
    start();
    while (!position().terminal) {
      make(match_.joint_move(ask_all(), chance_));
      match_.tell_agents();
    }
    for (const auto& [role, agent] : outside_) agent->finish();
    record_.goals = position().goals;
    record_.scores = position().scores;
  }

 private:
  [[nodiscard]] const StateInfo& position() const { return match_.history().position(); }

  void start() {
    for (const auto& [role, agent] : outside_) agent->send_start(control_);
    for (const auto& [role, seat] : inside_) seat->prepare(stop_);
    for (const auto& [role, agent] : outside_) {
      if (const std::optional<Miss> miss = agent->await_start())
        record_.incidents.push_back({{}, role, *miss});
    }
  }

  std::map<Role, Move> ask_all() {
    std::map<Role, Move> chosen;
    for (const auto& [role, agent] : outside_) agent->send_turn();
    for (const auto& [role, seat] : inside_) {
      if (position().choices[role].moves.front() != no_move) chosen[role] = ask(*seat, record_.efforts[role]);
    }
    for (const auto& [role, agent] : outside_) chosen[role] = collect(*agent, role);
    return chosen;
  }

  Move ask(SeatedAgent& seat, Effort& effort) const {
    const Thought thought = seat.think(match_.length(), effort.time, false, stop_);
    ++effort.moves;
    effort.time += thought.elapsed;
    effort.nodes += thought.report.nodes;
    effort.playouts += thought.report.playouts;
    return thought.move;
  }

  Move collect(OutsideAgent& agent, Role role) {
    const Choices& choices = position().choices[role];
    const OutsideAgent::Answer answer = agent.await_move(choices.moves);
    Effort& effort = record_.efforts[role];
    effort.time += answer.time;
    ++effort.moves;
    if (!answer.miss) return answer.move;
    ++effort.substituted;
    record_.incidents.push_back({match_.length(), role, *answer.miss});
    return choices.moves[choices.draw(substitutes_)];
  }

  // The record holds a step that breaks the rules, but not one that passes the limit of steps.
  void make(const JointMove& moves) {
    if (stop_.stop_requested()) throw Cancelled();
    if (match_.length() < limits::match_steps) {
      record_.moves.push_back(moves);
      record_.times.push_back(std::chrono::system_clock::now());
    }
    match_.step(moves);
  }

  Match match_;
  const TimeControl& control_;
  Random& chance_;
  Random substitutes_;  // apart from chance, so that a player cannot change the deals by missing a move
  MatchRecord& record_;
  std::stop_token stop_;
  std::map<Role, SeatedAgent*> inside_;
  std::map<Role, OutsideAgent*> outside_;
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
                const TimeControl& control, Random& chance, MatchRecord& record,
                const std::stop_token& stop) {
  record.efforts.assign(agents.size(), {});
  record.times = {std::chrono::system_clock::now()};
  Referee(machine, agents, control, chance, record, stop).play();
}

}  // namespace ludex
