#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/bags.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

// East's bag has three of red and three of green, or else only blue. So three reds mean that green comes
// next.
class PriorsInPlay : public testing::Test {
 protected:
  PriorsInPlay() { run({"learn", game, lists, "--output", prior}); }

  std::string match_so_far(const std::string& east, const std::vector<std::string>& shown) {
    std::string text = "; ludex setup (bag west red 6) " + east + "\n";
    for (const std::string& colour : shown) text += "((show " + colour + "))\n";
    return folder.write("so_far.moves", text);
  }

  Outcome after_three_reds(const std::string& agent, const std::string& rest = "(bag east green 3)") {
    return run({"analyze", game, match_so_far("(bag east red 3) " + rest, {"red", "red", "red"}), "--agent",
                agent, "--iterations", "2000", "--seed", "1", "--json"});
  }

  std::string refusal_of(const std::string& old_text, const std::string& new_text) {
    std::string text = folder.read("bags.prior");
    text.replace(text.find(old_text), old_text.size(), new_text);
    const Outcome outcome = after_three_reds("ismcts:prior=" + folder.write("changed", text));
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  }

  TemporaryFolder folder;
  std::string game = folder.write("bags.gdl", bags);
  std::string lists = folder.write("lists.csv", "red,green,blue\n" + repeat("3,3,0\n0,0,6\n", 100));
  std::string prior = folder.path("bags.prior");
};

TEST_F(PriorsInPlay, ChangeWhatAgentsExpect) {
  EXPECT_EQ(after_three_reds("ismcts").json()["move"], "(say red)");
  for (const char* agent :
       {"ismcts:prior=", "ismcts:model=covariance,prior=", "pimc:votes=64,prior=", "auto:prior="})
    EXPECT_EQ(after_three_reds(agent + prior).json()["move"], "(say green)") << agent;
}

TEST_F(PriorsInPlay, LeakNothingOfTheTrueListUnlessTheAgentCheats) {
  Json with_green = after_three_reds("ismcts:prior=" + prior).json();
  Json with_blue = after_three_reds("ismcts:prior=" + prior, "(bag east blue 3)").json();
  with_green.erase("seconds");
  with_blue.erase("seconds");
  EXPECT_EQ(with_green, with_blue);
  const Outcome cheating = after_three_reds("cheat_lists", "(bag east blue 3)");
  EXPECT_EQ(cheating.json()["move"], "(say blue)");
  EXPECT_THAT(cheating.out, HasSubstr("CHEATING"));
}

TEST_F(PriorsInPlay, CarryOverFromMatchToMatch) {
  const std::string agent = "ismcts:carry=" + folder.path("east.prior");
  const auto expected_blues = [&] {
    return run({"beliefs", game, "--role", "west", "--prior", folder.path("east.prior"), "--seed", "1",
                "--json"})
        .json()["lists"]["east"]["blue"]
        .get<double>();
  };
  const std::vector<std::string> match = {
      "match", game,     agent, "random",  "--iterations",
      "100",   "--seed", "1",   "--setup", "east=" + folder.write("blues", "6 blue")};
  ASSERT_EQ(run(match).status, 0);
  const double after_one = expected_blues();
  EXPECT_GT(after_one, 4);
  ASSERT_EQ(run(match).status, 0);
  EXPECT_GT(expected_blues(), after_one);

  EXPECT_EQ(after_three_reds("ismcts:prior=" + prior + ",carry=" + prior).status, 2);
  EXPECT_THAT(after_three_reds("ismcts:carry=" + lists).err, HasSubstr("this is not a prior"));
  EXPECT_THAT(after_three_reds("ismcts:carry=" + folder.path("nowhere/x")).err, HasSubstr("cannot write"));
}

TEST_F(PriorsInPlay, BeliefsShowTheEstimateChanging) {
  std::vector<std::string> command = {
      "beliefs", game,     match_so_far("(bag east red 3) (bag east green 3)", {"red", "red"}),
      "--role",  "west",   "--prior",
      prior,     "--seed", "1"};
  EXPECT_THAT(run(command).out, HasSubstr("the list that east brought\nstep blue green  red"));
  command.emplace_back("--json");
  const Json found = run(command).json();
  ASSERT_EQ(found["list_history"].size(), 3U);
  EXPECT_NEAR(found["list_history"][0]["counts"]["green"].get<double>(), 1.5, 0.15);
  EXPECT_GT(found["list_history"][1]["counts"]["green"].get<double>(), 2.4);
  EXPECT_EQ(found["lists"]["east"], found["list_history"][2]["counts"]);
}

TEST_F(PriorsInPlay, AreRefusedIfDamagedOrForAnotherGame) {
  EXPECT_THAT(run({"match", "kuhn_poker", "ismcts:prior=" + prior, "random"}).err,
              HasSubstr("bags.prior:2: this prior is for another game"));
  EXPECT_THAT(refusal_of("setup\tbag", "setup\tdeck"),
              HasSubstr("changed:2: this prior is for another game"));
  EXPECT_THAT(refusal_of("green", "mauve"),
              HasSubstr("changed:3: this prior is for another game: this game has no mauve"));
  EXPECT_THAT(refusal_of("mean\t3", "mean\t4"),
              HasSubstr("changed:4: this prior is for other rules or parameters"));
  EXPECT_THAT(refusal_of("prior 3", "prior 4"), HasSubstr("changed:1: this prior has format 4"));
  EXPECT_THAT(refusal_of("mean\t3", "mean\tnan"), HasSubstr("changed:4: the prior is damaged"));
  EXPECT_THAT(refusal_of("end\n", ""), HasSubstr("it stops here"));
}

TEST_F(PriorsInPlay, ALadderOfKnowledgeRunsAsATournament) {
  const Outcome outcome = run({"tournament", folder.write("ladder.toml", R"(
    games = [{ game = "bags.gdl", pool = ["lists.csv"] }]
    agents = ["ismcts:worlds=16,prior=bags.prior", "cheat_lists", "cheat"]
    matches = 8
    iterations = 100)"),
                               "--jobs", "1", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["matches"], 24);
  // East scores 0 unless west forfeits.
  const Json agents = outcome.json()["agents"];
  for (const Json& agent : agents) {
    EXPECT_LE(agent["wins"].get<int>(), 8);
    EXPECT_GE(agent["wins"].get<int>(), 3);
  }
}

}  // namespace
}  // namespace ludex::test
