#pragma once

#include <ludex/game.h>

#include "api/game_numbers.h"
#include "interpreter/game.h"
#include "match/setups.h"

namespace ludex::api {

struct State::Parts {
  const TermStore& terms;
  ludex::State state;
  StateInfo position;
};

struct Game::Parts {
  std::shared_ptr<const ludex::Game> game;
  Setups setups;
  std::optional<GameNumbers> numbers;
  std::string fallback_reason;
};

struct Simulator::Parts {
  std::shared_ptr<const ludex::Game> owner;  // null if the game is sure to outlive the machine
  std::unique_ptr<StateMachine> machine;
  Random random;
  std::optional<Setups> setups;  // none for an agent, which may not know the others'
};

// Passes between the public types and those behind them.
struct Internals {
  static Term term(ludex::Term term, const TermStore& terms) { return {&terms, bits_of(term)}; }
  static std::vector<Term> terms(std::span<const ludex::Term> list, const TermStore& store);
  // Throws Error unless the move is one of `legal`.
  static ludex::Move legal_move(Move move, std::span<const ludex::Move> legal, const ludex::Game& game,
                                Role role);
  // Throws Error unless the term is of this store and in the list, which `kind` names.
  static std::size_t number(Term term, const TermStore& store, const Numbering& list, std::string_view kind);
  static State state(StateMachine& machine, ludex::State state);
  static State state(Simulator& simulator, ludex::State facts) {
    return state(*simulator.parts_->machine, std::move(facts));
  }
  static Simulator simulator(const ludex::Game& game, std::uint64_t seed);
  static const Game::Parts& parts(const Game& game) { return *game.parts_; }
  // Throws Error unless the state is of this game.
  static const State::Parts& parts(const State& state, const ludex::Game& game);
};

// So that callers need to know only one exception.
template <class Call>
auto with_public_errors(const Call& call) {
  try {
    return call();
  } catch (const InputError& error) {
    throw Error(error.what());
  } catch (const UsageError& error) {
    throw Error(error.what());
  }
}

}  // namespace ludex::api
