#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/agents.h"

namespace ludex::test {
namespace {

// The climber gets its prize at the top, and may rest or climb down for ever. Random play takes 26 steps.
Player ladder(int prize, bool hides_a_coin) {
  const std::string rules = fmt::format(R"(role(climber)
    var rung : 0..4 = 0
    var coin : 0..1 = 0
    phase tossing by random {{ legal(toss(0..1))  toss(N) :: coin := N & goto(climbing) }}
    {}
    phase climbing by climber {{
      legal({{up, rest}})  legal(down) :- rung > 0
      up :: rung += 1
      down :: rung -= 1
    }}
    terminal :- rung = 4
    goal(climber, {}))",
                                        hides_a_coin ? "hide toss(_) as toss" : "", prize);
  return Player(gdl::load_rules(gdl::Source("ladder.gdl", rules)), circuit_runners().front());
}

double mean_climb(const std::string& spec, const Player& player) {
  constexpr int games = 6;
  const Game& game = *player.game;
  const Role chance = *game.traits().chance;
  double steps = 0;
  for (std::uint64_t seed = 0; seed < games; ++seed) {
    const std::unique_ptr<Agent> agent = AgentSpec(spec).create({game, 0, seed});
    State state = game.initial_state();
    for (StateInfo position; !(position = player.machine->inspect(state)).terminal && steps < 1000;) {
      JointMove moves = {no_move, position.choices[chance].moves.front()};
      if (moves[chance] == no_move) {
        const State* shown = game.traits().hidden_information ? nullptr : &state;
        moves[0] = agent->choose({position.choices[0].moves, shown}, {{}, 300});
        ++steps;
      }
      Successor next = player.machine->advance(state, moves, Percepts::report);
      agent->observe(observation_of(game.traits(), 0, moves, next.percepts));
      state = std::move(next.state);
    }
  }
  return steps / games;
}

class NearerWins : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(HiddenAgents, NearerWins,
                         testing::Values("ismcts", "ismcts:final=visits", "pimc", "oos", "mccfr"));

TEST_P(NearerWins, AreTakenWhereNothingIsHidden) { EXPECT_LT(mean_climb(GetParam(), ladder(100, false)), 7); }
TEST_P(NearerWins, AreTakenWhereSomethingIs) { EXPECT_LT(mean_climb(GetParam(), ladder(100, true)), 7); }
TEST_P(NearerWins, NeedNotBeWorthAllThePoints) { EXPECT_LT(mean_climb(GetParam(), ladder(30, true)), 7); }

// Not every move wins here, but two of them win alike.
TEST(Ismcts, TakesTheNearerOfTwoWinsBesideALoss) {
  const Player player(gdl::load_rules(gdl::Source("roads.gdl", R"(role(me)
    var left : 0..9 = 9
    var lost
    phase choosing by me {
      legal({road(1..8), ditch})
      road(N) :: left := N & goto(walking)
      ditch :: lost & left := 0
    }
    phase walking by me { legal({hop, skip})  hop :: left -= 1  skip :: left -= 1 }
    terminal :- left = 0
    goal(me, 100) :- ~lost
    goal(me, 0) :- lost)")));
  EXPECT_EQ(think("ismcts", player, 100).move, "(road 1)");
}

}  // namespace
}  // namespace ludex::test
