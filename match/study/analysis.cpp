#include "match/study/analysis.h"

#include "match/automatic_steps.h"
#include "match/match.h"
#include "match/seats.h"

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
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  Match match(*machine, MatchHistory(game, moves, plan.setups));
  const MatchHistory& history = match.history();
  Analysis analysis;
  const Role role =
      plan.role ? player_named(game.traits(), *plan.role) : role_to_move(game, history.position());
  analysis.role = role;
  analysis.step = number_of(history, history.moves.size());
  analysis.over = history.position().terminal;
  if (analysis.over) {
    analysis.report.value = history.position().goals[role];
    analysis.report.solved = true;
    return analysis;
  }

  // The deals are those of the file, so the seed is no secret.
  Thought thought = match.seat(plan.agent, {game, role, plan.seed, plan.threads, {}, plan.seed}, plan.control)
                        .think(match.length(), Seconds::zero(), true);
  analysis.move = thought.move;
  analysis.elapsed = thought.elapsed;
  analysis.report = std::move(thought.report);
  return analysis;
}

}  // namespace ludex
