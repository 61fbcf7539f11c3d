#include <gmock/gmock.h>

#include <numeric>
#include <ranges>
#include <regex>

#include "protocols/ggp/remote/scrambler.h"
#include "tests/support/files.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

std::vector<float> policy_of(net::NetworkEvaluator& evaluator, const State& state, Role role,
                             const StateInfo& position) {
  std::vector<float> odds;
  evaluator.rate_moves(std::array{eval::Decision{state.view(), role, position.choices[role].moves, {}}},
                       odds);
  const float total = std::accumulate(odds.begin(), odds.end(), 0.0F);
  for (float& share : odds) share /= total;
  return odds;
}

// The least that the policy gets as this role, whatever the other does.
int worst_goal(const Player& player, net::NetworkEvaluator& evaluator, Role role, const State& state) {
  const StateInfo position = player.machine->inspect(state);
  if (position.terminal) return position.goals[role];
  const std::vector<float> odds = policy_of(evaluator, state, role, position);
  JointMove moves(2, position.choices[role].moves[std::ranges::max_element(odds) - odds.begin()]);
  int worst = 100;
  for (const Move reply : position.choices[1 - role].moves) {
    moves[1 - role] = reply;
    worst = std::min(worst, worst_goal(player, evaluator, role, player.machine->advance(state, moves).state));
  }
  return worst;
}

TEST(Learning, ThePolicyNeverLosesTicTacToe) {
  const Player infix = bundled("tic_tac_toe");
  // Its marks are not named after its roles, so the seats look unalike.
  const Player kif(ruleset("tic_tac_toe"), circuit_runners().front());
  const Player scrambled(
      ggp::Scrambler(1).scramble(std::regex_replace(ruleset("tic_tac_toe"), std::regex(";.*"), "")),
      circuit_runners().front());
  for (const Player* player : {&infix, &kif, &scrambled}) {
    net::NetworkEvaluator evaluator(*player->game, Untrained(*player).after(30'000));
    for (const Role role : {0, 1})
      EXPECT_EQ(worst_goal(*player, evaluator, role, player->game->initial_state()), 50);
  }
}

// The first player's chance of winning in each state under best play, by value iteration.
std::map<std::uint64_t, double> exact_values(const Player& player) {
  struct Known {
    State state;
    StateInfo position = {};
    Role mover = 0;
    std::vector<std::size_t> next = {};
    double value = 0.5;
  };
  std::deque<Known> all = {{player.game->initial_state()}};
  std::map<std::uint64_t, std::size_t> numbers = {{all.front().state.hash(), 0}};
  for (std::size_t index = 0; index < all.size(); ++index) {
    Known& known = all[index];
    known.position = player.machine->inspect(known.state);
    if (known.position.terminal) {
      known.value = known.position.goals[0] / 100.0;
      continue;
    }
    while (known.position.choices[known.mover].moves.front() == no_move) ++known.mover;
    JointMove moves(player.game->role_count(), no_move);
    for (const Move move : known.position.choices[known.mover].moves) {
      moves[known.mover] = move;
      const State next = player.machine->advance(known.state, moves).state;
      const auto [number, is_new] = numbers.try_emplace(next.hash(), all.size());
      if (is_new) all.push_back({next});
      known.next.push_back(number->second);
    }
  }
  for (int sweep = 0; sweep < 12; ++sweep) {
    for (Known& known : std::views::reverse(all)) {
      if (known.next.empty()) continue;
      double sum = 0, least = 1, most = 0;
      for (const std::size_t next : known.next) {
        sum += all[next].value;
        least = std::min(least, all[next].value);
        most = std::max(most, all[next].value);
      }
      known.value = player.game->is_chance(known.mover) ? sum / 6 : known.mover == 0 ? most : least;
    }
  }
  std::map<std::uint64_t, double> values;
  for (const Known& known : all) values[known.state.hash()] = known.value;
  return values;
}

TEST(Learning, PigsValuesAreNearlyExact) {
  const Player player = bundled("pig", {{"target", "20"}});
  const Untrained made(player);
  net::NetworkEvaluator evaluator(*player.game, made.after(12'000));
  const std::map<std::uint64_t, double> exact = exact_values(player);
  Random random(1);
  double error = 0;
  double states = 0;
  for (int game = 0; game < 100; ++game) {
    State state = player.game->initial_state();
    for (StateInfo position; !(position = player.machine->inspect(state)).terminal; ++states) {
      std::vector<double> values;
      evaluator.evaluate(std::array<const State*, 1>{&state}, values);
      error += std::abs(values[0] / 100 - exact.at(state.hash()));
      JointMove moves;
      for (Role role = 0; role < position.choices.size(); ++role) {
        const std::vector<float> odds = policy_of(evaluator, state, role, position);
        const Choices& choices = position.choices[role];
        moves.push_back(
            choices.moves[player.game->is_chance(role) ? choices.draw(random)
                                                       : std::ranges::max_element(odds) - odds.begin()]);
      }
      state = player.machine->advance(state, moves).state;
    }
  }
  EXPECT_LT(error / states, 0.02);
}

TEST(Learning, PlayersWhoMoveAtOnceLearnToMix) {
  // Both should show `a` a quarter of the time.
  const Player player(R"(
    (role even) (role odd) (init start) (side a) (side b)
    (<= (legal ?r (show ?s)) (role ?r) (side ?s))
    (<= (next (both ?s)) (does even (show ?s)) (does odd (show ?s)))
    (<= terminal (not (true start)))
    (<= (pays 90 10) (true (both a))) (<= (pays 30 70) (true (both b)))
    (<= (pays 0 100) (not (true (both a))) (not (true (both b))))
    (<= (goal even ?e) (pays ?e ?o)) (<= (goal odd ?o) (pays ?e ?o)))");
  net::NetworkEvaluator evaluator(*player.game, Untrained(player).after(12'000));
  const State& start = player.game->initial_state();
  for (const Role role : {0, 1})
    EXPECT_NEAR(policy_of(evaluator, start, role, player.machine->inspect(start)).front(), 0.25, 0.04);
  std::vector<double> values;
  evaluator.evaluate(std::array{&start}, values);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(3), {22.5, 77.5}));
}

TEST(Learning, EachOfThreePlayersHasItsOwnValue) {
  // Each in turn gives the prize to itself or passes, but the first may only name one of the others.
  const Player player(R"(
    (role p) (role q) (role r) (init (turn p))
    (<= (legal ?x wait) (role ?x) (not (true (turn ?x))))
    (<= (legal p (name q)) (true (turn p))) (<= (legal p (name r)) (true (turn p)))
    (<= (legal ?x take) (true (turn ?x)) (distinct ?x p)) (<= (legal ?x refuse) (true (turn ?x)) (distinct ?x p))
    (<= (next (turn ?x)) (does p (name ?x)))
    (<= (next (took ?x)) (does ?x take)) (<= (next over) (not (true (turn p))))
    (<= terminal (true over))
    (<= (goal ?x 100) (true (took ?x)))
    (<= (goal ?x 0) (role ?x) (distinct ?x p) (not (true (took ?x))))
    (<= (goal p 80) (true (took r))) (<= (goal p 20) (not (true (took r)))))");
  net::NetworkEvaluator evaluator(*player.game, Untrained(player).after(8000));
  std::vector<double> values;
  evaluator.evaluate(std::array{&player.game->initial_state()}, values);
  EXPECT_NEAR(values[0], 80, 6);
  EXPECT_LT(values[1], 10);
  EXPECT_GT(values[2], 90);
}

TEST(Learning, ATurnIsSearchedWhole) {
  // Of a player's three steps in a row, only one sequence wins, and nothing tells the network so.
  const Player player(R"(
    (role one) (role two) (init (step 0)) (init good) (after 0 1) (after 1 2) (after 2 3)
    (digit 0) (digit 1) (digit 2) (digit 3)
    (<= (legal one (dial ?d)) (digit ?d)) (legal two wait)
    (<= (next (step ?t)) (true (step ?s)) (after ?s ?t))
    (<= (next good) (true good) (true (step ?s)) (after ?s ?t) (does one (dial ?t)))
    (<= terminal (true (step 3)))
    (<= (goal one 100) (true good)) (<= (goal one 0) (not (true good))) (goal two 50))");
  net::NetworkEvaluator evaluator(*player.game, Untrained(player).model());
  Random random(1);
  net::TurnTree tree;
  tree.reset(player.game->initial_state().view(), 2, std::nullopt);
  net::TurnSearch(*player.machine, evaluator, random).deepen(tree, 0, {}, {});
  EXPECT_EQ(tree.values(0)[0], 1);
  EXPECT_EQ(player.text({tree.options(0, 0)[tree[0].best].move}), "(dial 1)");
  // Lines that meet share a node: the root, and two states after each step.
  EXPECT_EQ(tree.size(), 7U);
}

TEST(Learning, TheLanesTellWhoChoosesNextAsTheListsOfMovesDo) {
  for (const char* name : {"backgammon", "goofspiel", "pig"}) {
    const Player player = bundled(name);
    const train::GameSample sample(*player.machine);
    std::vector<const train::GameSample::Visit*> visits;
    std::vector<const State*> states;
    for (const auto& line : std::span(sample.games).first(40)) {
      for (const train::GameSample::Visit& visit : line)
        states.push_back(&visits.emplace_back(&visit)->state);
    }
    ASSERT_GT(states.size(), player.game->lanes());
    std::vector<std::optional<net::NextStep>> steps;
    net::StepFinder(*player.game).find(states, steps);
    for (std::size_t index = 0; index < visits.size(); ++index) {
      ASSERT_EQ(steps[index].has_value(), !visits[index]->position.terminal) << name;
      if (!steps[index]) continue;
      const net::NextStep listed = net::NextStep::of(*player.game, visits[index]->position);
      ASSERT_EQ(steps[index]->step, listed.step) << name;
      ASSERT_EQ(steps[index]->mover, listed.mover) << name;
    }
  }
}

}  // namespace
}  // namespace ludex::test
