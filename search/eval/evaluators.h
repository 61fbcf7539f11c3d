#pragma once

#include <memory>
#include <optional>

#include "search/eval/evaluator.h"

// The evaluators that keep no statistics of a search. They use the machine for as long as they last.
namespace ludex::eval {

std::unique_ptr<Evaluator> constant_evaluator(const Game& game);

// By the rule file's heuristic, and a move's prior by the same one step on. `scale` is the lead that is
// half-way from even to won. By default random games set it.
std::unique_ptr<Evaluator> heuristic_evaluator(StateMachine& machine, std::optional<double> scale);

// The mean goal of uniform playouts, whose seed is the state's key.
std::unique_ptr<Evaluator> seeded_playout_evaluator(StateMachine& machine,
                                                    std::optional<std::uint64_t> playouts);

// A weight for each fact, learned from self-play by TD(lambda) (Sutton, 1988). It updates at the end of each
// game from the lambda-returns, and not by eligibility traces.
std::unique_ptr<Evaluator> td_evaluator(StateMachine& machine, std::uint64_t seed);

// By the pieces gained since the initial state. Null if the game has none that count.
std::unique_ptr<Evaluator> material_evaluator(const Game& game);

// By each player's share of the legal moves over a few random steps. Alone of these, its values are samples.
std::unique_ptr<Evaluator> mobility_evaluator(StateMachine& machine, Random& random);

}  // namespace ludex::eval
