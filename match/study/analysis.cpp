#include "match/study/analysis.h"

#include "match/history.h"
#include "match/seats.h"
#include "search/hidden/kinds.h"

namespace ludex {
namespace {

// The first player with a choice. Failing that, one that acts, with a move that is more than a word like
// noop.
Role role_to_move(const Game& game, const StateInfo& position) {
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
  const MatchHistory history(game, moves, plan.setups);
  Analysis analysis;
  const Role role =
      plan.role ? player_named(game.traits(), *plan.role) : role_to_move(game, history.position());
  analysis.role = role;
  analysis.step = history.moves.size();
  analysis.over = history.position().terminal;
  if (analysis.over) {
    analysis.report.value = history.position().goals[role];
    analysis.report.solved = true;
    return analysis;
  }

  const std::unique_ptr<Agent> agent =
      plan.agent.create({game, role, plan.seed, plan.threads, own_part(history.setup, game, role)});
  hidden::show_setups_if_it_cheats(*agent, history.setup);
  if (plan.control.start_clock) agent->prepare({Deadline::after(*plan.control.start_clock)});
  for (std::size_t step = 0; step < history.moves.size(); ++step)
    agent->observe(history.observation(step, role));
  const Clock::time_point start = Clock::now();
  analysis.move = agent->choose({history.position().choices[role].moves,
                                 hidden::state_for(*agent, game.traits(), history.last()), true},
                                budget_for_move(plan.control, Seconds::zero()));
  analysis.elapsed = Clock::now() - start;
  analysis.report = agent->report();
  return analysis;
}

}  // namespace ludex
