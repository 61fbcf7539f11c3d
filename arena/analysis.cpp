#include "arena/analysis.h"

#include "arena/moves_file.h"
#include "arena/seats.h"

namespace ludex {
namespace {

struct History {
  Setup setup;
  std::vector<JointMove> moves;
  std::vector<std::vector<std::vector<Term>>> percepts;  // for each step and role
  State last;
  Position position;
};

History read_history(const Game& game, const gdl::Source& moves, const Setups& setups) {
  History history;
  const auto visit = [&](const ReplayStep& step) {
    if (step.number == 0) {
      std::ranges::set_intersection(step.state.facts(), game.traits().setup_facts,
                                    std::back_inserter(history.setup));
    }
    if (step.moves != nullptr) {
      history.moves.push_back(*step.moves);
      history.percepts.push_back(step.successor->percepts);
    } else {
      history.last = step.state;
      history.position = step.position;
    }
  };
  replay(*game.make_machine(), moves, visit, setups);
  return history;
}

// The first player with a choice. Failing that, one that acts, with a move that is more than a word like
// noop.
Role role_to_move(const Game& game, const Position& position) {
  const std::vector<Role> players = game.traits().players();
  if (players.empty()) throw InputError("this game has no role but random, so no agent can play it");
  if (position.terminal) return players.front();
  return std::ranges::max(players, {}, [&](Role role) {
    const std::vector<Move>& moves = position.choices[role].moves;
    const bool idles =
        game.terms().arguments(moves.front() == no_move ? integer_term(0) : moves.front()).empty();
    return std::tuple(moves.size() > 1, moves.front() != no_move, !idles);
  });
}

}  // namespace

Analysis analyse(const Game& game, const gdl::Source& moves, const AnalysisPlan& plan) {
  plan.agent.check_suits(game.traits());
  const History history = read_history(game, moves, plan.setups);
  Analysis analysis;
  const Role role =
      plan.role ? player_named(game.traits(), *plan.role) : role_to_move(game, history.position);
  analysis.role = role;
  analysis.step = history.moves.size();
  analysis.over = history.position.terminal;
  if (analysis.over) {
    analysis.report.value = history.position.goals[role];
    analysis.report.solved = true;
    return analysis;
  }

  const bool hidden = game.traits().hidden_information;
  const std::unique_ptr<Agent> agent =
      plan.agent.create({game, role, plan.seed, plan.threads, own_part(history.setup, game, role)});
  if (plan.control.start_clock) agent->prepare({Deadline::after(*plan.control.start_clock)});
  for (std::size_t step = 0; step < history.moves.size(); ++step) {
    const JointMove& made = history.moves[step];
    agent->observe(hidden ? Observation{made[role], history.percepts[step][role], {}}
                          : Observation{made[role], {}, made});
  }
  const Clock::time_point start = Clock::now();
  analysis.move =
      agent->choose({history.position.choices[role].moves, hidden ? nullptr : &history.last, true},
                    budget_for_move(plan.control, Seconds::zero()));
  analysis.elapsed = Clock::now() - start;
  analysis.report = agent->report();
  return analysis;
}

}  // namespace ludex
