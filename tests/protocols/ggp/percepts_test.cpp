#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/ggp_server.h"

namespace ludex::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// The rogue plays its last move, so at the second step it shrugs.
class GgpPercepts : public testing::Test {
 protected:
  void reach_the_second_step(std::string_view rules) const {
    EXPECT_EQ(server.start("finder", rules), "ready");
    EXPECT_EQ(server.ask("(play m nil)"), "idle");
    EXPECT_EQ(server.ask("(play m ())"), "shrug");
  }

  TemporaryFolder folder;
  GgpServer server{{"--agent", "rogue", "--record", folder.path("saved")}};
};

TEST_F(GgpPercepts, ComeWithTheTurnAndTheMoveReallyPlayed) {
  EXPECT_EQ(server.start("finder", hidden_key), "ready");
  EXPECT_EQ(server.ask("(PLAY m 0 NIL NIL)"), "idle");
  EXPECT_EQ(server.ask("(PLAY m 1 IDLE ())"), "shrug");
  EXPECT_EQ(server.ask("(PLAY m 1 IDLE NIL)"), "shrug");
  EXPECT_EQ(server.ask("(PLAY m 2 LOOK ((GLINT B) ))"), "(open b)");
  EXPECT_EQ(server.ask("(STOP m 3 (OPEN B) ())"), "done");
  ASSERT_TRUE(server.logs("3 steps, saved as"));
  EXPECT_THAT(folder.read("saved/match-0001.moves"), HasSubstr("; step 1: played look, saw ((glint b))\n"));
}

TEST_F(GgpPercepts, MayFollowALostTurn) {
  EXPECT_EQ(server.start("finder", hidden_key), "ready");
  EXPECT_EQ(server.ask("(play m 0 nil nil)"), "idle");
  EXPECT_EQ(server.ask("(play m 2 look ((glint c)))"), "(open c)");
}

TEST_F(GgpPercepts, MayComeAlone) {
  reach_the_second_step(hidden_key);
  EXPECT_EQ(server.ask("(play m nil)"), "quit");
}

TEST_F(GgpPercepts, RevealASubstitutionThatWasNotAnnounced) {
  reach_the_second_step(hidden_key);
  EXPECT_EQ(server.ask("(play m ((glint a)))"), "(open a)");
}

TEST_F(GgpPercepts, AreIgnoredIfNothingExplainsThem) {
  reach_the_second_step(hidden_key);
  EXPECT_EQ(server.ask("(play m (thunder))"), "quit");
  EXPECT_TRUE(server.logs("no history fits"));
}

TEST_F(GgpPercepts, AreUnderstoodWhenSeesAndRandomAreScrambled) {
  const std::string rules = replaced(replaced(std::string(hidden_key), "sees", "wug"), "random", "dax");
  reach_the_second_step(rules + "(blick finder idle) (<= (shown finder ?b) (true (key ?b)))");
  EXPECT_EQ(server.ask("(play m ((glint c)))"), "(open c)");
}

TEST_F(GgpPercepts, AreUnderstoodWhenAScrambledSeesIsAlsoACondition) {
  const std::string rules = std::string(hidden_key) +
                            "(<= (sees finder night) (true (time 9)))"
                            "(<= (next calm) (not (sees finder night)))";
  reach_the_second_step(replaced(replaced(rules, "sees", "wug"), "random", "dax"));
  EXPECT_EQ(server.ask("(play m ((glint c)))"), "(open c)");
}

TEST_F(GgpPercepts, MayBeAllThatAGameWithoutSeesGets) {
  reach_the_second_step(replaced(std::string(hidden_key), "(sees finder (glint ?b))", "(unused ?b)"));
  EXPECT_EQ(server.ask("(play m ())"), "quit");
}

// Without its rule for sees, and with an ordinary relation that might be taken for that.
std::string key_unseen() {
  return replaced(std::string(hidden_key), "(sees finder (glint ?b))", "(holds finder ?b)") +
         "(<= (holds finder none) (true (time 0))) (<= (next calm) (holds finder none))";
}

TEST_F(GgpPercepts, MayBeEmptyInEveryFormWhereChanceHasNoSees) {
  const std::vector<std::array<std::string, 3>> forms = {{"nil", "()", "()"},
                                                         {"()", "()", "()"},
                                                         {"nil", "nil", "nil"},
                                                         {"0 nil nil", "1 idle nil", "2 shrug ()"}};
  for (const auto& [first, second, third] : forms) {
    EXPECT_EQ(server.start("finder", key_unseen()), "ready");
    EXPECT_EQ(server.ask("(play m " + first + ")"), "idle");
    EXPECT_EQ(server.ask("(play m " + second + ")"), "shrug") << second;
    EXPECT_EQ(server.ask("(play m " + third + ")"), "quit") << third;
    EXPECT_EQ(server.ask("(abort m)"), "aborted");
  }
  EXPECT_THAT(server.log(), testing::Not(HasSubstr("no history fits")));
}

TEST_F(GgpPercepts, AreNotExpectedWhereChanceHasNoSeesAndEveryMoveIsSent) {
  for (const int first_plays : {1, 2}) {
    EXPECT_EQ(server.start("finder", key_unseen()), "ready");
    for (int play = 0; play < first_plays; ++play) EXPECT_NE(server.ask("(play m nil)"), "busy");
    EXPECT_EQ(server.ask("(play m (idle (hide b)))"), "shrug");
    EXPECT_EQ(server.ask("(play m (look idle))"), "(open b)") << first_plays;
    EXPECT_EQ(server.ask("(abort m)"), "aborted");
  }
}

TEST_F(GgpPercepts, GiveWayToAManagerThatShowsEveryMove) {
  // If sees stopped holding, the rogue's last move would be zap.
  const std::string rules = std::string(hidden_key) +
                            "(sees finder dusk) (<= (next odd) (not (sees finder dusk)))"
                            "(<= (legal finder zap) (true odd))";
  EXPECT_EQ(server.start("finder", rules), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "idle");
  EXPECT_EQ(server.ask("(play m (idle (hide b)))"), "shrug");
  EXPECT_EQ(server.ask("(play m (look idle))"), "(open b)");
}

TEST(GgpHiddenInformation, IsPlayedAtRandomIfTheAgentRefuses) {
  const GgpServer server({"--agent", "flat"});
  EXPECT_EQ(server.start("finder", hidden_key), "ready");
  EXPECT_TRUE(server.logs("playing with random, since flat cannot play this game"));
  EXPECT_EQ(server.ask("(play m 0 nil nil)"), "idle");
  EXPECT_THAT(server.ask("(play m 1 idle ())"), AnyOf("look", "shrug"));
}

TEST(GgpHiddenInformation, IsNoneIfEveryRoleSeesEveryMove) {
  for (const char* sees : {"sees", "wug"}) {
    const GgpServer server({"--agent", "mcts"});
    EXPECT_EQ(server.start("right",
                           fmt::format("{} (<= ({} ?p (told ?q ?m)) (role ?p) (does ?q ?m))", ladder, sees),
                           "0.2 1"),
              "ready");
    EXPECT_EQ(server.ask("(play m 0 nil nil)"), "Rest");
    EXPECT_EQ(server.ask("(play m 1 Rest ((told right Rest) (told Left (climbBy 1))))"), "(climbBy 1)");
    EXPECT_THAT(server.log(), testing::Not(HasSubstr("playing with random")));
  }
}

}  // namespace
}  // namespace ludex::test
