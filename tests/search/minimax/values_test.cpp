// Every variant, under every switch, against the value by definition.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "interpreter/random_moves.h"
#include "search/eval/evaluators.h"
#include "tests/support/analyse.h"
#include "tests/support/files.h"
#include "tests/support/game_generator.h"
#include "tests/support/property.h"
#include "tests/support/tree_games.h"

namespace ludex::test {
namespace {

constexpr double rounding = 1e-3;
constexpr std::size_t to_the_end = 40;

// Each ends in a comma, ready for more options.
std::vector<std::string> variants(const GameTraits& game, bool simultaneous) {
  std::vector<std::string> kinds = {"expectimax:", "expectimax:pruning=star1,", "expectimax:pruning=none,",
                                    "expectimax:aspiration=2,"};
  std::vector<std::string> specs;
  if (!game.chance) {
    kinds = {"alphabeta:", "alphabeta:aspiration=2,", "alphabeta:every_move,", "negascout:", "mtdf:",
             "expectimax:"};
    specs = {"minimax:", "minimax:table,", "minimax:deepening=0,"};
  }
  specs.push_back(kinds.front() + "decisive,fewest_replies,");
  if (simultaneous) kinds.push_back(kinds.front() + "simultaneous=full,");
  for (const std::string& kind : kinds) {
    for (unsigned switches = 0; switches < 8; ++switches) {
      specs.push_back(fmt::format("{}deepening={},table={},ordering={},", kind, switches & 1U,
                                  switches >> 1U & 1U, switches >> 2U));
    }
  }
  return specs;
}

std::vector<double> odds_of(const Verdict& verdict) {
  std::vector<double> odds;
  for (const SearchReport::OfMove& move : verdict.moves)
    odds.push_back(move.probability.value_or(move.move == verdict.chosen ? 1 : 0));
  return odds;
}

void demand_near(double found, double wanted, const std::string& what) {
  demand(std::abs(found - wanted) < rounding, fmt::format("{} is {}, not {}", what, found, wanted));
}

// One agent follows a random line, so that it meets what its table kept from earlier states.
void check_along_a_line(const Player& player, const std::string& spec, BruteForce& truth, Role role,
                        std::size_t depth, bool is_exact_game, Random random) {
  const std::unique_ptr<Agent> agent = AgentSpec(spec).create({*player.game, role});
  State state = player.game->initial_state();
  for (int step = 0; step < 3; ++step) {
    const StateInfo position = player.machine->inspect(state);
    if (position.terminal) return;
    const std::string where = fmt::format("for role {} by {} in {}, ", role, spec, player.facts(state));
    const Verdict verdict = ask(*agent, player, state, role);
    const double value = truth.paranoid(state, role, depth);
    demand_near(verdict.value.value_or(-1), value, where + "the value");
    demand_near(truth.guaranteed_by(odds_of(verdict), state, role, depth), value, where + "the move's value");
    if (depth == to_the_end && is_exact_game) demand(verdict.solved, where + "the value is not proved");
    if (verdict.solved)
      demand_near(value, truth.paranoid(state, role, to_the_end), where + "the proved value");
    const JointMove moves = draw_joint_move(position.choices, random);
    state = player.machine->advance(state, moves).state;
  }
}

void check_tree_games(int cases, const TreeShape& shape) {
  for_all(cases, [&] {
    const std::string rules = generate_tree_game(shape);
    const Player player(rules, pick_from(both_engines()));
    const Role role = pick(shape.players);
    const std::size_t depth = 1 + pick(4);
    const Random random(pick(1000));
    const auto leaves = eval::heuristic_evaluator(*player.machine, 5);
    BruteForce truth(*player.machine, leaves.get());
    const bool is_exact_game = shape.players == 1 || (shape.players == 2 && shape.constant_sum);
    try {
      for (const std::string& spec : variants(player.game->traits(), shape.simultaneous)) {
        check_along_a_line(player, fmt::format("{}scale=5,depth={}", spec, depth), truth, role, depth, false,
                           random);
        const bool is_slow = shape.simultaneous && spec.find("table=0") != std::string::npos;
        if (!shape.cycles && !is_slow)
          check_along_a_line(player, spec + "scale=5", truth, role, to_the_end, is_exact_game, random);
      }
      // Symmetries need not keep the heuristic, so only the end of the game gives the same value.
      if (!shape.cycles)
        check_along_a_line(player, "expectimax:symmetries,scale=5", truth, role, to_the_end, is_exact_game,
                           random);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(failure.what() + ("\n" + rules));
    }
  });
}

TEST(MinimaxValues, OfTwoRolesInTurn) { check_tree_games(30, {}); }
TEST(MinimaxValues, OfOneRole) { check_tree_games(6, {.players = 1}); }
TEST(MinimaxValues, OfThreeRoles) { check_tree_games(10, {.players = 3}); }
TEST(MinimaxValues, OfGoalsThatAreNotConstantSum) { check_tree_games(6, {.constant_sum = false}); }
TEST(MinimaxValues, OfStatesThatRepeat) { check_tree_games(20, {.cycles = true}); }
TEST(MinimaxValues, OfChance) { check_tree_games(12, {.chance = true}); }
TEST(MinimaxValues, OfChanceAndOneRole) { check_tree_games(5, {.players = 1, .chance = true}); }
TEST(MinimaxValues, OfChanceAndStatesThatRepeat) { check_tree_games(12, {.chance = true, .cycles = true}); }
TEST(MinimaxValues, OfSimultaneousMoves) { check_tree_games(12, {.simultaneous = true}); }
TEST(MinimaxValues, OfThreeRolesThatMoveTogether) {
  check_tree_games(4, {.players = 3, .simultaneous = true});
}
TEST(MinimaxValues, OfSimultaneousMovesWithChance) {
  check_tree_games(4, {.chance = true, .simultaneous = true});
}

TEST(MinimaxValues, OfMaxN) {
  for_all(25, [] {
    const std::string rules = generate_tree_game({.players = 2 + pick(2), .constant_sum = false});
    const Player player(rules, pick_from(both_engines()));
    const auto leaves = eval::heuristic_evaluator(*player.machine, 5);
    BruteForce truth(*player.machine, leaves.get());
    const Role role = pick(2);
    const std::size_t depth = 1 + pick(4);
    const State& start = player.game->initial_state();
    const double value = truth.max_n(start, to_the_end)[role];
    for (const std::string kind :
         {"minimax:", "alphabeta:", "alphabeta:table=0,", "alphabeta:deepening=0,"}) {
      const std::string spec = kind + "opponents=maxn,scale=5";
      const Verdict whole = ask(spec, player, {}, role);
      demand_near(whole.value.value_or(-1), value, rules + spec);
      demand(whole.solved, rules + spec + " is not solved");
      demand_near(ask(fmt::format("{},depth={}", spec, depth), player, {}, role).value.value_or(-1),
                  truth.max_n(start, depth)[role], rules + spec + " at a fixed depth");
    }
  });
}

TEST(MinimaxValues, OfMaxNAreThoseOfMinimaxWhereGoalsAreConstantSum) {
  for_all(20, [] {
    const std::string rules = generate_tree_game({.chance = one_in(2), .simultaneous = one_in(2)});
    const Player player(rules);
    const Verdict verdict = ask("expectimax:opponents=maxn,leaves=none", player);
    demand_near(verdict.value.value_or(-1),
                BruteForce(*player.machine).paranoid(player.game->initial_state(), 0, to_the_end), rules);
    demand(verdict.solved, rules + " is not solved");
  });
}

std::string without_secrets_or_faults(const std::string& rules) {
  std::istringstream lines(rules);
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("(sees ") == std::string::npos && line.find("$fault") == std::string::npos)
      kept += line + "\n";
  }
  return kept;
}

TEST(MinimaxValues, OfGeneratedRules) {
  for_all(25, [] {
    const Player player(without_secrets_or_faults(generate_game(GameSize::enumerable)),
                        pick_from(both_engines()));
    Role role = pick(player.game->role_count());
    if (player.game->is_chance(role)) role = (role + 1) % player.game->role_count();
    if (player.game->is_chance(role)) return;
    BruteForce truth(*player.machine);
    std::vector<std::string> specs = variants(player.game->traits(), true);
    // Their states are few, but their trees are far too large.
    std::erase_if(specs, [](const std::string& spec) { return spec.find("table=1") == std::string::npos; });
    for (int tries = 0; tries < 4; ++tries)
      check_along_a_line(player, pick_from(specs) + "leaves=none", truth, role, to_the_end, false, Random(1));
  });
}

TEST(MinimaxValues, OfRealGamesAtAFixedDepth) {
  const Player player(ruleset("connect_four"), circuit_runners().front());
  const auto leaves = eval::seeded_playout_evaluator(*player.machine, 8);
  BruteForce truth(*player.machine, leaves.get());
  const std::vector<std::string> steps = {"(drop 4) noop", "noop (drop 4)", "(drop 3) noop"};
  const double value = truth.paranoid(player.after(steps), 1, 4);
  for (const std::string& spec : variants(player.game->traits(), false))
    EXPECT_NEAR(ask(spec + "depth=4,playouts=8", player, steps, 1).value.value_or(-1), value, 1e-9) << spec;
}

}  // namespace
}  // namespace ludex::test
