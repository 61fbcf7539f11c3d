#include <gmock/gmock.h>

#include "search/eval/evaluators.h"
#include "search/eval/rollout_evaluator.h"
#include "search/minimax/minimax_agent.h"
#include "tests/support/agents.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;

// Three numbers are picked, and the game pays 40 whatever they are. The heuristic likes a high last one.
constexpr std::string_view three_picks = R"(
  (role me) (init (at 0 0)) (<= (legal me ?n) ($between 1 5 ?n))
  (<= (next (at ?t ?n)) (true (at ?s ?m)) ($less ?s 3) ($add ?s 1 ?t) (does me ?n))
  (<= terminal (true (at 3 ?n))) (goal me 40) (<= ($heuristic me ?n) (true (at ?s ?n))))";

// It stands for one from outside, such as a network.
class FondOfOneFact final : public eval::Evaluator {
 public:
  explicit FondOfOneFact(Term fact) : fact_(fact) {}

  void evaluate(States states, std::vector<double>& values) override {
    values.clear();
    for (const State* state : states)
      values.push_back(std::ranges::count(state->facts(), fact_) > 0 ? 30 : 10);
  }

 private:
  Term fact_;
};

TEST(Evaluator, ServesMinimaxAndMonteCarloSearchAlike) {
  const Player player(three_picks, circuit_runners().front());
  const auto fond = [&] { return std::make_unique<FondOfOneFact>(player.parse("(at 1 2)").front()); };
  minimax::MinimaxSettings one_ply;
  one_ply.depth = 1;
  const auto agent =
      minimax::make_minimax_agent({*player.game}, one_ply, [&](StateMachine&) { return fond(); });
  const Verdict verdict = ask(*agent, player, player.after({}), 0);
  EXPECT_EQ(verdict.move, "2");
  EXPECT_EQ(verdict.value, 30);

  Random random(1);
  eval::RolloutEvaluator rollouts(*player.machine, {.playouts = 8}, AgentSpec("mcts").options(), random);
  rollouts.blend_with(fond(), 0.5F);
  const std::vector<State> states = {player.after({"2"}), player.after({"3"})};
  std::vector<double> values;
  rollouts.evaluate(addresses_of(states), values);
  EXPECT_THAT(values, ElementsAre(testing::DoubleNear(35, 1e-4), testing::DoubleNear(25, 1e-4)));
  EXPECT_EQ(rollouts.playouts(), 16U);
}

// Over four steps the first role has 5 + 1 + 5 + 1 moves, and the second 1 + 1 + 1 + 1.
TEST(Evaluator, CountsMobilityOverEachPlayersTurnsUnlessTheGameEnds) {
  for (const Runner& runner : both_engines()) {
    const Player player(R"(
      (role a) (role b) (init (step 0)) (legal b wait) (legal a 1) (even 0) (even 2) (even 4)
      (<= (legal a ?n) (true (step ?s)) (even ?s) ($between 2 5 ?n))
      (<= (next (step ?t)) (true (step ?s)) ($less ?s 5) ($add ?s 1 ?t))
      (<= terminal (true (step 5))) (goal a 10) (goal b 90))",
                        runner);
    Random random(1);
    const std::vector<State> states = {player.after({"1 wait", "1 wait"}), player.after({})};
    std::vector<double> values;
    eval::mobility_evaluator(*player.machine, random)->evaluate(addresses_of(states), values);
    EXPECT_THAT(values,
                ElementsAre(10, 90, testing::DoubleNear(83.33, 0.01), testing::DoubleNear(16.67, 0.01)));
  }
}

TEST(MoveTallies, AgreeWithAPlainCountOverAnyRange) {
  constexpr std::size_t playouts = 150;
  Random random(1);
  for (const std::vector<float>& kinds : {std::vector{0.0F, 1.0F}, {0.5F}, {-3.0F, 0.2F, 1.0F, 7.0F}}) {
    PlayoutResults results(playouts, 2);
    std::vector<float> rewards(2 * playouts);
    for (float& reward : rewards) reward = kinds[random.below(kinds.size())];
    for (std::uint32_t move = 0; move < 6; ++move) results.add_played(move / 3, Term{move});
    for (std::uint64_t& word : results.played_in) word = random.bits();
    eval::MoveIds ids;
    eval::MoveTallies tallies;
    tallies.read(results, rewards, 2, ids);
    for (const auto& [first, end] : {std::pair(0U, 150U), {8U, 16U}, {60U, 70U}, {64U, 128U}}) {
      std::vector<eval::RewardSum> sums(ids.size());
      tallies.add_up(first, end, sums);
      for (const PlayedMove& move : results.played) {
        eval::RewardSum plain;
        for (std::size_t playout = first; playout < end; ++playout) {
          if ((results.played_in[move.first_word + playout / 64] >> playout % 64) % 2 != 0)
            plain = {plain.count + 1, plain.reward_sum + rewards[2 * playout + move.role]};
        }
        EXPECT_EQ(sums[ids.of(move.role, move.move)].count, plain.count);
        EXPECT_NEAR(sums[ids.of(move.role, move.move)].reward_sum, plain.reward_sum, 1e-3);
      }
    }
  }
}

TEST(Evaluator, PlaysByMastAfterLearningOfAMoveThatOnlyAnotherThreadHasMet) {
  const Player player(three_picks);
  Random random(1);
  eval::RolloutEvaluator rollouts(*player.machine, {}, AgentSpec("mcts:mast=1").options(), random);
  eval::MoveIds of_the_other = rollouts.ids();
  rollouts.learn(of_the_other.of(0, player.parse("5").front()), {1, 1});
  const std::vector<State> states = {player.after({})};
  std::vector<double> values;
  rollouts.evaluate(addresses_of(states), values);
  EXPECT_THAT(values, ElementsAre(testing::DoubleNear(40, 1e-4)));
}

TEST(MoveIds, AreTheSameInEveryCopy) {
  eval::MoveIds one;
  eval::MoveIds other = one;
  EXPECT_EQ(one.of(0, Term{7}), 0U);
  EXPECT_EQ(other.of(1, Term{7}), 1U);
  EXPECT_EQ(other.of(0, Term{7}), 0U);
  EXPECT_EQ(one.of(1, Term{7}), 1U);
}

TEST(Evaluator, RatesTheMovesOfSeveralDecisionsInOneCall) {
  const Player player(three_picks);
  const std::vector<Move> all = player.parse("1 2 3 4 5");
  const std::vector<Move> joint_move = {all.front()};
  const State first = player.after({});
  const State last = player.after({"1", "1"});
  const std::vector<eval::Decision> decisions = {{first.view(), 0, all, joint_move},
                                                 {last.view(), 0, std::span(all).first(2), joint_move}};
  std::vector<float> priors;
  eval::heuristic_evaluator(*player.machine, 1)->rate_moves(decisions, priors);
  EXPECT_THAT(priors, ElementsAre(0, 0.25F, 0.5F, 0.75F, 1, 0.4F, 0.4F));
  eval::constant_evaluator(*player.game)->rate_moves(decisions, priors);
  EXPECT_EQ(priors, std::vector<float>(7, 0.5F));
}

}  // namespace
}  // namespace ludex::test
