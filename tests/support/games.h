#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/load.h"
#include "interpreter/compile.h"
#include "interpreter/game.h"
#include "interpreter/native/code/backend.h"

namespace ludex::test {

// Those of this processor, and AVX-512 under emulation.
const std::vector<native::Backend>& every_backend();

// One way to run a game: the circuit engine on a backend, or without one the relational engine.
struct Runner {
  const native::Backend* backend = nullptr;
  Passes passes = {};

  [[nodiscard]] std::string name() const;
  friend std::ostream& operator<<(std::ostream& out, const Runner& runner) { return out << runner.name(); }
};

std::vector<Runner> circuit_runners();
// The relational engine comes first.
std::vector<Runner> every_runner();
// The relational engine, and the circuit on the fastest backend.
std::vector<Runner> both_engines();

// The fastest backend with every pass, without each in turn, and with none.
std::vector<Runner> runners_without_passes();

// For INSTANTIATE_TEST_SUITE_P.
inline constexpr auto name_of_runner = [](const auto& info) { return info.param.name(); };

// In gdl::Notation::core.
std::shared_ptr<gdl::Program> load(std::string_view rules);

// A compiled game and a machine for it, spoken to in KIF.
struct Player {
  explicit Player(const std::shared_ptr<const gdl::Program>& program, const Runner& runner = {});
  explicit Player(std::string_view rules, const Runner& runner = {}) : Player(load(rules), runner) {}

  // Terms separated by spaces, with - for no_move.
  [[nodiscard]] std::vector<Term> parse(std::string_view terms) const;
  [[nodiscard]] std::string text(const std::vector<Term>& terms) const;

  // Each step has a move for each role.
  [[nodiscard]] State after(const std::vector<std::string>& steps) const;
  // In the order of terms.
  [[nodiscard]] std::string facts(const State& state) const;
  [[nodiscard]] std::string legal(const State& state, Role role = 0) const;

  std::shared_ptr<const Game> game;
  std::unique_ptr<StateMachine> machine;
};

// The message of the Error that `action` throws.
template <class Error, class Action>
std::string thrown(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

// `pattern` for each number from 0 to count - 1, with # standing for the number and + for the next.
std::string repeat(std::string_view pattern, std::size_t count);

// One role guesses the coin that chance tossed. It is told only whether a second coin matched the first.
inline constexpr std::string_view hidden_coin = R"(
  (role guesser) (role random) (side heads) (side tails) (init tossing)
  (<= (legal random (toss ?a ?b)) (true tossing) (side ?a) (side ?b))
  (<= (legal guesser wait) (true tossing))
  (<= (legal random wait) (true (coin ?a)))
  (<= (legal guesser (guess ?b)) (true (coin ?a)) (side ?b))
  (<= (next (coin ?a)) (does random (toss ?a ?b)))
  (<= (sees guesser matched) (does random (toss ?a ?a)))
  (<= (sees random secret) (true tossing))
  (<= (next over) (does guesser (guess ?a)))
  (<= (next right) (does guesser (guess ?a)) (true (coin ?a)))
  (<= terminal (true over))
  (<= (goal guesser 100) (true right))
  (<= (goal guesser 0) (not (true right))))";

}  // namespace ludex::test
