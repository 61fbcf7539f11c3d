#include "match/history.h"

#include "match/automatic_steps.h"
#include "match/moves_file.h"

namespace ludex {

MatchHistory::MatchHistory(StateMachine& machine, Setup brought, OnFault on_fault)
    : game(machine.game()), setup(std::move(brought)), plays_on_(on_fault == OnFault::play_on) {
  arrive(machine, with_setup(game.initial_state(), setup));
}

MatchHistory::MatchHistory(const Game& played, const gdl::Source& source, const Setups& setups,
                           OnFault on_fault)
    : game(played) {
  const MovesReader reader(game, source, setups);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  setup = reader.setup();
  std::optional<std::size_t> step;
  try {
    arrive(*machine, with_setup(game.initial_state(), setup));
    settle(*this, *machine);
    for (step = 0; *step < reader.steps(); ++*step) {
      add(*machine, reader.step(*step, position()));
      settle(*this, *machine);
    }
  } catch (const RuleFault& error) {
    fault = error.what();
    if (on_fault == OnFault::break_off) return;
    if (step) reader.blame(*step, error);
    throw;
  }
}

void MatchHistory::add(StateMachine& machine, JointMove step) {
  if (moves.size() == limits::match_steps) fail_as_endless(machine, last());
  moves.push_back(std::move(step));
  Successor next = machine.advance(last(), moves.back(), Percepts::report);
  percepts.push_back(std::move(next.percepts));
  arrive(machine, std::move(next.state));
}

void MatchHistory::arrive(StateMachine& machine, State state) {
  states.push_back(std::move(state));
  try {
    positions.push_back(machine.inspect(last()));
  } catch (const RuleFault& error) {
    if (!plays_on_) throw;
    fault = error.what();
    positions.emplace_back();
  }
}

void MatchHistory::cut_after(std::size_t steps) {
  states.resize(steps + 1);
  positions.resize(steps + 1);
  moves.resize(steps);
  percepts.resize(steps);
}

Observation MatchHistory::observation(std::size_t step, Role role) const {
  return observation_of(game.traits(), role, moves[step], percepts[step]);
}

}  // namespace ludex
