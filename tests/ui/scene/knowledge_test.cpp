#include "ui/scene/knowledge.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/ui/scene/scenes.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string certain_facts(const Viewed& match, Role role) {
  scene::Knowledge knowledge(match.player.game->traits());
  return match.player.facts(State(knowledge.after(match.observations(role)).facts.must));
}

void expect_truth_within_bounds(Viewed& match, std::size_t most_steps) {
  scene::Knowledge knowledge(match.player.game->traits());
  Random random(1);
  const Role role = match.player.game->traits().players().front();
  while (!match.history.position().terminal && match.history.moves.size() < most_steps) {
    match.play_at_random(random);
    const scene::FactBounds& bounds = knowledge.after(match.observations(role)).facts;
    const std::vector<Term>& truth = match.history.last().facts();
    ASSERT_TRUE(std::ranges::includes(truth, bounds.must)) << "step " << match.history.moves.size();
    ASSERT_TRUE(std::ranges::includes(bounds.may, truth)) << "step " << match.history.moves.size();
  }
}

TEST(Knowledge, BoundsTheTruthInEveryBundledGameWithSecrets) {
  for (const char* name :
       {"kuhn_poker", "leduc_poker", "liars_dice", "phantom_tic_tac_toe", "hearts", "magic", "stratego"}) {
    SCOPED_TRACE(name);
    Viewed match(bundled_text(std::string(name) + ".gdl"));
    expect_truth_within_bounds(match, 150);
  }
}

TEST(Knowledge, BoundsTheTruthInTheReferenceGames) {
  const std::filesystem::path folder = shared_folder() / "corpus/gdl2";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs " << folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".kif") continue;
    SCOPED_TRACE(entry.path());
    Viewed match{std::string(gdl::Source::read(entry.path()).text())};
    expect_truth_within_bounds(match, 12);
  }
}

TEST(Knowledge, MatchesThatDifferOnlyInSecretsLookTheSame) {
  Viewed low(bundled_text("kuhn_poker.gdl"));
  Viewed high(bundled_text("kuhn_poker.gdl"));
  low.play({"- - (deal first 2)", "- - (deal second 1)", "check - -", "- bet -"});
  high.play({"- - (deal first 2)", "- - (deal second 3)", "check - -", "- bet -"});
  EXPECT_EQ(low.seen_by(0).zones, high.seen_by(0).zones);
  EXPECT_EQ(low.seen_by(0).drawn_facts, high.seen_by(0).drawn_facts);
  EXPECT_EQ(low.seen_by(0).facts, high.seen_by(0).facts);
  EXPECT_NE(low.open(0).zones, high.open(0).zones);
  EXPECT_EQ(contents(low.seen_by(0), "zone (hand first)"), "Q♠");
  EXPECT_EQ(contents(low.seen_by(0), "zone (hand second)"), "+1");

  EXPECT_EQ(contents(low.play({"call - -"}).seen_by(0), "zone (hand second)"), "J♠");
  EXPECT_EQ(contents(high.play({"fold - -"}).seen_by(0), "zone (hand second)"), "+1");
}

TEST(Knowledge, AnotherRolesListDoesNotShow) {
  Viewed red(bundled_text("magic.gdl"), {{"north", "green"}, {"south", "red"}});
  Viewed blue(bundled_text("magic.gdl"), {{"north", "green"}, {"south", "blue"}});
  for (int card = 0; card < 14; ++card) {
    red.play({card < 7 ? "- - (draw lg)" : "- - (draw ir)"});
    blue.play({card < 7 ? "- - (draw lg)" : "- - (draw c2u)"});
  }
  EXPECT_EQ(certain_facts(red, 0), certain_facts(blue, 0));
  EXPECT_EQ(red.seen_by(0).zones, blue.seen_by(0).zones);
  EXPECT_EQ(contents(red.seen_by(0), "zone (hand north)"), "Forest*7");
  EXPECT_EQ(contents(red.seen_by(0), "zone (hand south)"), "+7");
}

TEST(Knowledge, AdviceCannotShowASecretByNegationOrTotal) {
  Viewed match(R"(
    role(guesser)
    var secret : 1..3
    phase drawing by random { legal(draw(1..3))  draw(N) :: secret := N & goto(waiting) }
    phase waiting by guesser { legal(wait) }
    hide draw(_)
    terminal :- false
    goal(guesser, 0)
    advice {
      display(counter(plain, secret))
      display(counter(not_this, N)) :- N in 1..4 & secret != N & phase = waiting
      display(counter(missing, N)) :- N in 1..4 & ~secret(N)
      display(counter(odd, count{secret({1, 3})}))
      display(counter(total, sum{N : secret(N)}))
      display(counter(not_even_this, N)) :- N in {2, 10} & ~(sum{M : secret(M)} = N)
      display(counter(least, min{N : secret(N)}))
      display(just(counter(drawn, N))) :- does(_, draw(N))
    })");
  const std::vector<scene::Counter> only_the_impossible = {{{}, "missing", "4"}, {{}, "not even this", "10"}};
  EXPECT_EQ(match.play({"- (draw 2)"}).seen_by(0).counters, only_the_impossible);
  EXPECT_GT(match.open(0).counters.size(), 8);
}

TEST(Knowledge, APerceptTellsOfTheStateThatCausedIt) {
  Viewed match(bundled_text("phantom_tic_tac_toe.gdl"));
  match.play({"(mark 1 1) -", "- (mark 2 2)"});
  EXPECT_THAT(certain_facts(match, 0), Not(HasSubstr("(marked 2 2")));
  match.play({"(mark 2 2) -", "(mark 3 3) -"});
  EXPECT_THAT(certain_facts(match, 0), HasSubstr("(marked 1 1 x) (marked 2 2 o) (marked 3 3 x)"));
}

TEST(Knowledge, AHeartsPlayerKnowsTheirHandAndTheTableAndNoMore) {
  Viewed match(bundled_text("hearts.gdl"));
  Random random(2);
  while (!match.history.position().terminal) {
    match.play_at_random(random);
    const scene::Scene seen = match.seen_by(0);
    const scene::Scene all = match.open(0);
    ASSERT_EQ(contents(seen, "zone (hand north)"), contents(all, "zone (hand north)"));
    ASSERT_EQ(seen.counters, all.counters);
    // Nothing was passed between north and south.
    const scene::Zone& across = *std::ranges::find(seen.zones, "zone (hand south)", &scene::Zone::id);
    ASSERT_TRUE(across.pieces.empty());
    ASSERT_EQ(across.face_down, std::ranges::find(all.zones, across.id, &scene::Zone::id)->pieces.size());
    if (match.history.moves.size() > 55) {
      ASSERT_EQ(contents(seen, "zone (trick west)"), contents(all, "zone (trick west)"));
    }
  }
}

TEST(Knowledge, FollowsAnUndo) {
  Viewed match(bundled_text("kuhn_poker.gdl"));
  EXPECT_EQ(contents(match.play({"- - (deal first 2)"}).seen_by(0), "zone (hand first)"), "Q♠");
  match.history.cut_after(0);
  EXPECT_EQ(contents(match.seen_by(0), "zone (hand first)"), "");
  EXPECT_EQ(contents(match.play({"- - (deal first 3)"}).seen_by(0), "zone (hand first)"), "K♠");
}

}  // namespace
}  // namespace ludex::test
