#include "search/material/material.h"

#include <gmock/gmock.h>

#include "search/auto/recipes.h"
#include "tests/support/agents.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

// A player takes an enemy piece, or waves one of its own: a general in five ways, and a soldier in one.
Player skirmish(const std::string& goals) {
  return Player(R"(
    (role red) (role blue) (rival red blue) (rival blue red) (init (turn red)) (init (step 0))
    (<= (post ?p ?n ?s) (role ?p) ($between 1 8 ?n) (side ?p ?k) ($add ?k ?n ?s)) (side red 0) (side blue 10)
    (<= (rank ?n general) ($between 1 4 ?n)) (<= (rank ?n soldier) ($between 5 8 ?n))
    (<= (init (cell ?s ?p ?r)) (post ?p ?n ?s) (rank ?n ?r))
    (<= (way general ?w) ($between 1 5 ?w)) (way soldier 1)
    (<= (legal ?p wait) (role ?p))
    (<= (legal ?p (wave ?s ?w)) (true (turn ?p)) (true (cell ?s ?p ?r)) (way ?r ?w))
    (<= (legal ?p (take ?s)) (true (turn ?p)) (rival ?p ?q) (true (cell ?s ?q ?r)))
    (<= (taken ?s) (does ?p (take ?s)))
    (<= (next (cell ?s ?p ?r)) (true (cell ?s ?p ?r)) (not (taken ?s)))
    (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q))
    (<= (next (step ?t)) (true (step ?s)) ($less ?s 20) ($add ?s 1 ?t)) (<= terminal (true (step 20)))
    (<= (holds ?p) (post ?p 1 ?s) (true (cell ?s ?p general))))" +
                    goals,
                circuit_runners().front());
}

std::vector<float> leads_after(const Player& player, const std::vector<std::string>& steps) {
  material::MaterialCounter counter(*player.game, material::material_of(*player.game).pieces);
  const std::span<const float> leads = counter.leads_in(player.after(steps));
  return {leads.begin(), leads.end()};
}

constexpr const char* to_keep = "(<= (goal ?p 100) (holds ?p)) (<= (goal ?p 0) (role ?p) (not (holds ?p)))";
constexpr const char* to_lose = "(<= (goal ?p 0) (holds ?p)) (<= (goal ?p 100) (role ?p) (not (holds ?p)))";

// A general gives 5 moves and a soldier 1, so they are priced about 7 and 3, and a usual capture is the mean.
TEST(Material, PricesPiecesByTheMovesThatTheyGive) {
  const Player player = skirmish(to_keep);
  EXPECT_EQ(material::material_of(*player.game).pieces.size(), 4U);
  EXPECT_THAT(leads_after(player, {}), ElementsAre(0, 0));
  EXPECT_THAT(leads_after(player, {"(take 12) wait"}),
              ElementsAre(FloatNear(1.4F, 0.1F), FloatNear(-1.4F, 0.1F)));
  EXPECT_THAT(leads_after(player, {"wait wait", "wait (take 8)"}),
              ElementsAre(FloatNear(-0.6F, 0.1F), FloatNear(0.6F, 0.1F)));
}

TEST(Material, IsABurdenWhereLosingItWins) {
  EXPECT_THAT(leads_after(skirmish(to_lose), {"(take 12) wait"}),
              ElementsAre(FloatNear(-1.4F, 0.1F), FloatNear(1.4F, 0.1F)));
}

TEST(Material, ThatIsABurdenIsLeftToAutosTrials) {
  const Player player = skirmish(to_lose);
  const automatic::Recipes recipes(*player.game, 64);
  EXPECT_THAT(recipes.favourite(), testing::Not(testing::HasSubstr("material")));
  EXPECT_THAT(recipes.challengers(Seconds(1)), testing::Contains(testing::HasSubstr("material=0.6")));
}

TEST(Material, IsNothingUnlessCapturesTellWhoWins) {
  EXPECT_TRUE(material::material_of(*skirmish("(<= (goal ?p 50) (role ?p))").game).pieces.empty());
  for (const char* ruleset : {"connect_four", "reversi", "tron", "pig"})
    EXPECT_TRUE(material::material_of(*bundled(ruleset).game).pieces.empty()) << ruleset;
}

// Playouts care only for the general on 11, but a count of pieces values the others as much.
TEST(Material, TakesItsShareOfALeafsReward) {
  const Player player = skirmish(to_keep);
  const std::vector<Move> legal = player.machine->inspect(player.after({})).choices[0].moves;
  const Verdict thought = think("mcts:material=1,leaves=1", player, legal.size());
  const auto value_of = [&](const char* move) {
    return std::ranges::find(thought.moves, player.parse(move).front(), &SearchReport::OfMove::move)
        ->value.value_or(-1);
  };
  EXPECT_EQ(value_of("wait"), 50);
  EXPECT_NEAR(value_of("(take 12)"), 50 + 50 * 1.4 / 3.4, 1.5);
  EXPECT_NEAR(value_of("(take 18)"), 50 + 50 * 0.6 / 2.6, 1.5);
}

TEST(Material, ValuesTheLeavesOfMinimax) {
  EXPECT_THAT(think("alphabeta:leaves=material,depth=1", skirmish(to_keep), 1000).move,
              testing::MatchesRegex(".take 1[1-4]."));
  EXPECT_THAT(
      thrown<InputError>([] { return think("alphabeta:leaves=material", bundled("tic_tac_toe"), 1); }),
      testing::HasSubstr("needs pieces that get taken"));
}

// Whoever calls `1` must take a piece next, and has no choice of which.
TEST(Material, IsFoundWhereCapturesAreForced) {
  const Player player(R"(
    (role red) (role blue) (rival red blue) (rival blue red) (init (turn red)) (init (step 0))
    (<= (init (cell ?n red)) ($between 1 9 ?n)) (<= (init (cell ?n blue)) ($between 11 19 ?n))
    (<= (legal ?p wait) (rival ?p ?q) (true (turn ?q)))
    (<= (legal ?p (call ?n)) (true (turn ?p)) (not (true must)) ($between 1 4 ?n))
    (<= (behind ?s ?q) (true (cell ?s ?q)) (true (cell ?t ?q)) ($less ?t ?s))
    (<= (legal ?p (take ?s)) (true (turn ?p)) (true must) (rival ?p ?q) (true (cell ?s ?q)) (not (behind ?s ?q)))
    (<= (taken ?s) (does ?p (take ?s))) (<= (next (cell ?s ?p)) (true (cell ?s ?p)) (not (taken ?s)))
    (<= (next must) (does ?p (call 1))) (<= (next (turn ?p)) (does ?p (call 1)))
    (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q) (not (does ?p (call 1))))
    (<= (next (step ?t)) (true (step ?s)) ($less ?s 24) ($add ?s 1 ?t)) (<= terminal (true (step 24)))
    (<= (holds red) (true (cell 3 red))) (<= (holds blue) (true (cell 13 blue))))" +
                          std::string(to_keep),
                      circuit_runners().front());
  EXPECT_EQ(material::material_of(*player.game).pieces.size(), 2U);
}

}  // namespace
}  // namespace ludex::test
