#include <gmock/gmock.h>

#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

// From 1, double or add one, to stand on 1000 after exactly 14 steps. Nothing short of that scores.
constexpr std::string_view needle = R"(
  (role me) (init (step 0)) (init (at 1)) (legal me double) (legal me add) (legal me reset)
  (<= (next (step ?t)) (true (step ?s)) ($less ?s 14) ($add ?s 1 ?t))
  (<= (next (at ?b)) (true (at ?a)) (does me double) ($multiply ?a 2 ?c) ($modulo ?c 1024 ?b))
  (<= (next (at ?b)) (true (at ?a)) (does me add) ($add ?a 1 ?c) ($modulo ?c 1024 ?b))
  (<= (next (at 1)) (does me reset))
  (<= terminal (true (step 14)))
  (<= (goal me 0) (not (true (at 1000)))))";

TEST(Beam, FindsANeedleAndKeepsItsLine) {
  for (const Runner& runner : both_engines()) {
    const Player player(std::string(needle) + "(<= (goal me 100) (true (at 1000)))", runner);
    const std::unique_ptr<Agent> agent = AgentSpec("beam").create({*player.game});
    agent->prepare({{}, 200'000});
    State state = player.after({});
    StateInfo position = player.machine->inspect(state);
    for (; !position.terminal; position = player.machine->inspect(state)) {
      const Move move = agent->choose({position.choices[0].moves, &state}, {{}, 1});
      EXPECT_EQ(agent->report().nodes, 0U);
      agent->observe({move, {}, {move}});
      state = player.machine->advance(state, {&move, 1}).state;
    }
    EXPECT_EQ(position.goals[0], 100) << runner;
  }
}

TEST(Beam, ProvesTheBestGoalByExhaustion) {
  const Player player(std::string(needle) + "(<= (goal me 60) (true (at 1000)))", circuit_runners().front());
  const Verdict report = think("beam", player, 200'000);
  EXPECT_TRUE(report.solved);
  EXPECT_EQ(report.value, 60);
  EXPECT_EQ(report.main_line.size(), 14U);
  EXPECT_FALSE(think("beam", player, 500).solved);
}

TEST(Beam, PlansAfreshWhenAnotherMoveIsMadeForIt) {
  const Player player(R"(
    (role me) (init start) (legal me left) (legal me right)
    (<= (next (went ?w)) (true start) (does me ?w)) (<= (next (ended ?a ?b)) (true (went ?a)) (does me ?b))
    (<= terminal (true (ended ?a ?b))) (<= (goal me ?g) (true (ended ?a ?b)) (pays ?a ?b ?g))
    (pays left left 100) (pays left right 0) (pays right left 10) (pays right right 40))");
  const std::unique_ptr<Agent> agent = AgentSpec("beam").create({*player.game});
  agent->prepare({{}, 100});
  const JointMove substitute = player.parse("right");
  agent->observe({substitute[0], {}, substitute});
  const State state = player.after({"right"});
  EXPECT_EQ(agent->choose({player.parse("left right"), &state}, {{}, 100}), substitute[0]);
  EXPECT_EQ(agent->report().value, 40);
}

TEST(Beam, RefusesAGameWithOtherRoles) {
  EXPECT_THAT(thrown<InputError>([] { return think("beam", Player(ruleset("tic_tac_toe")), 1); }),
              testing::HasSubstr("one role and no chance"));
}

}  // namespace
}  // namespace ludex::test
