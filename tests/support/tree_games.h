#pragma once

#include <map>
#include <string>
#include <vector>

#include "interpreter/game.h"
#include "search/eval/evaluator.h"

namespace ludex::test {

struct TreeShape {
  std::size_t players = 2;
  bool constant_sum = true;  // for two players
  bool chance = false;       // alone, or in the same step as players
  bool simultaneous = false;
  bool cycles = false;
};

// A random game graph in gdl::Notation::core, made with pick(). It has a heuristic, roles that move twice
// running, and states that lines of different lengths reach.
std::string generate_tree_game(const TreeShape& shape);

// Values by definition, in goal points and without pruning. The evaluator is needed only if the depth cuts
// play short.
class BruteForce {
 public:
  explicit BruteForce(StateMachine& machine, eval::Evaluator* evaluator = nullptr)
      : machine_(machine), evaluator_(evaluator) {}

  // When all the other players are against the role.
  double paranoid(const State& state, Role role, std::size_t depth);
  // The same, when the role must play its moves with these odds.
  double guaranteed_by(const std::vector<double>& odds, const State& state, Role role, std::size_t depth);
  // For each role, in a game without simultaneous moves.
  std::vector<double> max_n(const State& state, std::size_t depth);

 private:
  // For each of the role's moves, the value against each joint move of the other players.
  std::vector<std::vector<double>> matrix(const State& state, Role role, std::size_t depth);
  std::vector<double> at_the_horizon(const State& state, const StateInfo& position);

  StateMachine& machine_;
  eval::Evaluator* evaluator_;
  std::map<std::tuple<std::vector<Term>, Role, std::size_t>, double> known_;
};

}  // namespace ludex::test
