#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <map>

#include "tests/support/games.h"

namespace ludex::test {
namespace {

// Three kinds of piece move along the lines of a 5x5 board, and a capture earns another move, so the turns
// are irregular. From step `stacking` on, a piece no longer removes what it lands on.
std::string raid(int stacking) {
  return R"(
    (role north) (role south) (rival north south) (rival south north)
    (n 0) (n 1) (n 2) (n 3) (n 4) (near 0 1) (near 1 2) (near 2 3) (near 3 4)
    (init (turn north)) (init (step 0))
    (init (at 0 0 north tower)) (init (at 2 0 north runner)) (init (at 4 0 north walker))
    (init (at 1 1 north tower)) (init (at 3 3 south tower))
    (init (at 0 4 south tower)) (init (at 2 4 south runner)) (init (at 4 4 south walker))
    (<= (beside ?a ?b) (or (near ?a ?b) (near ?b ?a)))
    (<= (reach tower ?x ?y ?x ?v) (n ?x) (n ?y) (n ?v) (distinct ?y ?v))
    (<= (reach tower ?x ?y ?u ?y) (n ?x) (n ?y) (n ?u) (distinct ?x ?u))
    (<= (reach runner ?x ?y ?u ?v) (beside ?x ?u) (beside ?y ?v))
    (<= (reach runner ?x ?y ?u ?y) (beside ?x ?u) (n ?y))
    (<= (reach walker ?x ?y ?x ?v) (n ?x) (beside ?y ?v))
    (<= (holds ?p ?x ?y) (true (at ?x ?y ?p ?k)))
    (<= (can ?p (go ?k ?x ?y ?u ?v)) (true (at ?x ?y ?p ?k)) (reach ?k ?x ?y ?u ?v) (not (holds ?p ?u ?v)))
    (<= (legal ?p ?m) (true (turn ?p)) (can ?p ?m))
    (<= (legal ?p wait) (role ?p) (not (true (turn ?p))))
    (<= (left ?x ?y ?p ?k) (does ?p (go ?k ?x ?y ?u ?v)))
    (<= (entered ?u ?v) (does ?p (go ?k ?x ?y ?u ?v)) (not (true stacking)))
    (<= capture (does ?p (go ?k ?x ?y ?u ?v)) (rival ?p ?q) (holds ?q ?u ?v))
    (<= (next (at ?u ?v ?p ?k)) (does ?p (go ?k ?x ?y ?u ?v)))
    (<= (next (at ?x ?y ?p ?k)) (true (at ?x ?y ?p ?k)) (not (left ?x ?y ?p ?k)) (not (entered ?x ?y)))
    (<= (next (turn ?p)) (true (turn ?p)) capture)
    (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q) (not capture))
    (<= (next (step ?b)) (true (step ?a)) (after ?a ?b))
    (<= (next stacking) (true stacking))
    (<= (mobile ?p) (can ?p ?m))
    (<= terminal (true (step 70)))
    (<= terminal (true (turn ?p)) (not (mobile ?p)))
    (<= (goal ?p 100) (mobile ?p))
    (<= (goal ?p 0) (role ?p) (not (mobile ?p))))" +
         repeat(" (after # +)", 70) + fmt::format("(<= (next stacking) (true (step {})))", stacking);
}

// Three in a row on a 4x4 board.
constexpr std::string_view lines = R"(
  (role x) (role o) (rival x o) (rival o x) (init (turn x))
  (n 0) (n 1) (n 2) (n 3) (run 0 1 2) (run 1 2 3)
  (<= (taken ?a ?b) (true (at ?a ?b ?p)))
  (<= (free ?a ?b) (n ?a) (n ?b) (not (taken ?a ?b)))
  (<= (legal ?p (put ?a ?b)) (true (turn ?p)) (free ?a ?b))
  (<= (legal ?p wait) (role ?p) (not (true (turn ?p))))
  (<= (next (at ?a ?b ?p)) (or (does ?p (put ?a ?b)) (true (at ?a ?b ?p))))
  (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q))
  (<= (line ?p) (run ?a ?b ?c) (true (at ?a ?y ?p)) (true (at ?b ?y ?p)) (true (at ?c ?y ?p)))
  (<= (line ?p) (run ?a ?b ?c) (true (at ?x ?a ?p)) (true (at ?x ?b ?p)) (true (at ?x ?c ?p)))
  (<= room (free ?a ?b))
  (<= terminal (or (line x) (line o) (not room)))
  (<= (goal ?p 100) (line ?p))
  (<= (goal ?p 0) (role ?p) (not (line ?p))))";

// A walk from 0 that mostly falls back, so its higher values are rare and the highest never come.
std::string falling_walk() {
  return R"(
    (role walker) (init (height 0)) (init (step 0)) (legal walker up) (legal walker fall) (legal walker trip)
    (<= (next (height ?b)) (does walker up) (true (height ?a)) (after ?a ?b))
    (<= (next (height 0)) (not (does walker up)))
    (<= (next (step ?b)) (true (step ?a)) (after ?a ?b))
    (<= terminal (true (step 60)))
    (<= (goal walker ?h) (true (height ?h))))" +
         repeat(" (after # +)", 61);
}

// The last size that each stage reported.
using Sizes = std::map<std::string, std::size_t>;

Runner watched(Runner runner, Sizes& sizes) {
  runner.passes.watcher = [&sizes](const PassResult& result) {
    sizes[fmt::format("{}/{}", result.part, result.pass)] = result.size;
    EXPECT_TRUE(result.size == 0 || !result.listing().empty()) << result.pass;
  };
  return runner;
}

Runner without(Pass pass) {
  Runner runner{&every_backend().front()};
  runner.passes.switch_off(pass);
  return runner;
}

bool leads_to(const Player& reference, const State& state, const State& next) {
  const StateInfo position = reference.machine->inspect(state);
  if (position.terminal) return false;
  for (const Move first : position.choices[0].moves) {
    for (const Move second : position.choices[1].moves) {
      if (reference.machine->advance(state, std::array{first, second}).state == next) return true;
    }
  }
  return false;
}

// Holds a playout from the lanes to the relational engine, and returns its states.
std::vector<State> checked_playout(const Player& player, const Player& reference, const State& start,
                                   std::uint64_t seed) {
  PlayoutPlan plan;
  plan.playouts_per_start = 600;
  plan.traced = seed * 53 % plan.playouts_per_start;
  plan.endings = true;
  Random random(seed);
  const PlayoutResults results = player.machine->play_out(std::array{&start}, plan, random);
  const std::vector<State>& states = results.trace;
  EXPECT_EQ(states.front(), start);
  for (std::size_t step = 1; step < states.size(); ++step)
    EXPECT_TRUE(leads_to(reference, states[step - 1], states[step])) << player.facts(states[step]);
  const StateInfo last = reference.machine->inspect(states.back());
  EXPECT_TRUE(last.terminal);
  EXPECT_EQ(last.goals,
            std::vector({results.ending(*plan.traced, 0).goal, results.ending(*plan.traced, 1).goal}));
  return states;
}

void expect_uniform_moves(const Player& player, const Player& reference, const State& state) {
  constexpr std::uint64_t draws = 20'480;
  PlayoutPlan plan;
  plan.playouts_per_start = draws;
  plan.depth_limit = 1;
  plan.moves_played = true;
  Random random(3);
  const PlayoutResults results = player.machine->play_out(std::array{&state}, plan, random);
  const StateInfo position = reference.machine->inspect(state);
  ASSERT_EQ(results.played.size(), position.choices[0].moves.size() + position.choices[1].moves.size());
  double chi_squared = 0;
  for (const PlayedMove& played : results.played) {
    const std::vector<Move>& legal = position.choices[played.role].moves;
    EXPECT_EQ(std::ranges::count(legal, played.move), 1);
    double count = 0;
    for (std::size_t word = 0; word < results.words_per_move(); ++word)
      count += std::popcount(results.played_in[played.first_word + word]);
    const double expected = draws / static_cast<double>(legal.size());
    chi_squared += std::pow(count - expected, 2) / expected;
  }
  const auto freedom = static_cast<double>(results.played.size() - 2);
  EXPECT_LE(chi_squared, freedom + 5 * std::sqrt(2 * freedom) + 5 * (freedom > 0 ? 1 : 0));
}

class WithAndWithoutPasses : public testing::TestWithParam<Runner> {};
INSTANTIATE_TEST_SUITE_P(Each, WithAndWithoutPasses, testing::ValuesIn(runners_without_passes()),
                         name_of_runner);

TEST_P(WithAndWithoutPasses, PlayoutsKeepToTheRulesAndDrawEvenly) {
  for (const std::string& rules : {raid(99), raid(45), std::string(lines)}) {
    const std::shared_ptr<const gdl::Program> program = load(rules);
    const Player reference(program);
    const Player player(program, GetParam());
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      const std::vector<State> states =
          checked_playout(player, reference, player.game->initial_state(), seed);
      // A start from the end, or just before it, has no step before it to take values from.
      EXPECT_EQ(checked_playout(player, reference, states.back(), seed).size(), 1);
      checked_playout(player, reference, states[states.size() - 2], seed);
      expect_uniform_moves(player, reference, states[states.size() - 1 - seed]);
    }
  }
}

TEST(Passes, EachMakesItsPartSmaller) {
  const auto size = [](const std::string& rules, const Runner& runner, const std::string& stage) {
    Sizes sizes;
    const Player player(rules, watched(runner, sizes));
    return sizes.at("step 0/" + stage);
  };
  const Runner all{&every_backend().front()};
  for (const Pass pass : {Pass::exclusion, Pass::tables, Pass::share})
    EXPECT_LT(size(raid(99), all, "draw"), size(raid(99), without(pass), "draw")) << name_of(pass);
  for (const Pass pass : {Pass::phases, Pass::carry}) {
    EXPECT_LT(size(std::string(lines), all, "draw"), size(std::string(lines), without(pass), "draw"))
        << name_of(pass);
  }
  EXPECT_LT(size(raid(99), all, "simplify"), size(raid(99), all, "tables"));
  EXPECT_LT(size(raid(99), all, "order"), size(raid(99), without(Pass::order), "order"));
  if (all.backend->name != "portable") {
    EXPECT_LT(size(raid(99), all, "addressing"), size(raid(99), without(Pass::addressing), "addressing"));
  }
}

TEST(Passes, ExclusionProvesWhatHoldsAndNotWhatOnlySeemsTo) {
  const auto proved_sets = [](const std::string& rules) {
    Sizes sizes;
    const Player player(rules, watched({&every_backend().front()}, sizes));
    return sizes.at("game/exclusion");
  };
  EXPECT_GE(proved_sets(raid(99)), 20);
  // The games that suggest the sets are too short to see two pieces on a square. Only the turn is left.
  EXPECT_EQ(proved_sets(raid(45)), 1);
}

TEST(Passes, HotKernelsPlayTheSameGames) {
  const std::shared_ptr<const gdl::Program> program = load(falling_walk());
  const auto goals_of = [&](const Runner& runner) {
    const Player player(program, runner);
    PlayoutPlan plan;
    plan.playouts_per_start = 30'000;
    plan.endings = true;
    Random random(1);
    std::vector<int> goals;
    const PlayoutResults results =
        player.machine->play_out(std::array{&player.game->initial_state()}, plan, random);
    for (const Ending& ending : results.endings) goals.push_back(ending.goal);
    return goals;
  };
  const std::vector<int> expected = goals_of(without(Pass::hot));
  for (const native::Backend& backend : native::available_backends()) {
    Sizes sizes;
    EXPECT_EQ(goals_of(watched({&backend}, sizes)), expected) << backend.name;
    EXPECT_LT(sizes.at("hot step 0/hot"), sizes.at("step 0/draw"));
  }
}

}  // namespace
}  // namespace ludex::test
