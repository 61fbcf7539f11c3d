#include <gmock/gmock.h>

#include "search/prior/prior_file.h"
#include "tests/app/run_command.h"
#include "tests/support/bags.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Learn : public testing::Test {
 protected:
  Outcome learn(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "learn");
    arguments.insert(arguments.end(), {"--output", output, "--seed", "1", "--json"});
    return run(arguments);
  }

  std::string refusal(const std::string& text, const std::string& option = "") {
    const std::string file = folder.write("input", text);
    const Outcome outcome = option.empty() ? learn({game, file}) : learn({game, option, file});
    EXPECT_EQ(outcome.status, 1) << text;
    EXPECT_FALSE(std::filesystem::exists(output));
    return outcome.err;
  }

  static void expect_both_models_to_beat_no_prior(const Json& losses) {
    for (const Json& row : losses) {
      for (const char* model : {"covariance", "mixture"})
        EXPECT_LT(row[model]["log_loss"].get<double>(), row["no_prior"].get<double>()) << model << row;
    }
  }

  TemporaryFolder folder;
  std::string game = folder.write("bags.gdl", bags);
  std::string output = folder.path("learned.prior");
};

TEST_F(Learn, ReadsManyListsAsPeopleWriteThem) {
  const char* from_a_spreadsheet =
      "\xEF\xBB\xBFMy bags;;;\r\n\"Deck\";\"RED\";Green;Blue;Win %\r\n\"#1; "
      "hot\";4,0;2;;55,5\r\n;;;\r\ncold;0;0;6;40\r\n";
  for (const char* text :
       {"red,green,blue\n4,2,0\n0,0,6\n", from_a_spreadsheet,
        "#\tRed\tGreen\tBlue\tTotal\n1\t4\t2\t0\t6\n2\t\t\t6\t6\nTotal\t4\t2\t6\t12",
        "Deck,red,green,blue\n\"two\nlines\",4,2,0\nR&amp;D\t,0,0,6\n",
        "colour,hot,cold\nred,4,\ngreen,2,0\nblue,0,6\n",
        "Deck,Card,Count\n#1,red,4\n#2,blue,6\n#1,green,2\n",
        "Qty;Name;List\n4;red;hot\n2;green;\n6;blue;cold\n", "4 Red\n2x Green\n\n6 Blue\n",
        "Hot one\n4 red\n\n2 green\nDeck 2\n6 blue", "# hot\n4 red\n2 green\n# cold\n6 blue"}) {
    const Outcome outcome = learn({game, folder.write("lists", text)});
    ASSERT_EQ(outcome.status, 0) << text << outcome.err;
    EXPECT_EQ(outcome.json()["lists"], 2) << text;
    EXPECT_EQ(outcome.json()["items"], Json({"blue", "green", "red"}));
    EXPECT_EQ(outcome.json()["mean"], Json({3, 1, 2})) << text;
    EXPECT_EQ(outcome.json()["correlation"][0], Json({1, -1, -1})) << text;
  }
  EXPECT_THAT(folder.read("learned.prior.svg"), HasSubstr("<title>green and red: 1.000</title>"));
}

TEST_F(Learn, RefusesABadListWithItsLineAndCause) {
  EXPECT_THAT(refusal("red,green,bleu\n4,2,0\n"),
              AllOf(HasSubstr("input:1:11"), HasSubstr("did you mean blue?")));
  EXPECT_THAT(refusal("red,green,mauve\n4,2,1\n"), HasSubstr("this column names nothing that the game has"));
  EXPECT_THAT(refusal("red,green\n4,2\n4,1\n"),
              AllOf(HasSubstr("input:3: this list, with 5 items"), HasSubstr("bags.gdl:4")));
  EXPECT_THAT(refusal("red,green\n4,two\n"), AllOf(HasSubstr("input:2:3"), HasSubstr("not 'two'")));
  EXPECT_THAT(refusal("red,green\n"), HasSubstr("no list follows"));
  EXPECT_THAT(refusal("6 red\n\n3 red\n2 blue\n\n6 green"), HasSubstr("input:3: this list, with 5 items"));
  EXPECT_THAT(refusal("6 red\n\n6 mauve"), HasSubstr("input:3:1: error: this line names nothing"));
  EXPECT_THAT(refusal("; ludex moves 1\n"), HasSubstr("records no setup"));
  EXPECT_THAT(learn({"kuhn_poker", "--pool"}).err, HasSubstr("this game has no setup"));
}

TEST_F(Learn, NeedsOneSourceAndOverwritesNoInput) {
  const std::string lists = folder.write("lists", "6 red");
  EXPECT_EQ(learn({game}).status, 2);
  EXPECT_EQ(learn({game, lists, "--pipeline"}).status, 2);
  EXPECT_EQ(learn({game, lists, "--hold-out", "1"}).status, 2);
  EXPECT_EQ(run({"learn", game, lists, "--output", lists}).status, 2);
  EXPECT_EQ(folder.read("lists"), "6 red");
}

TEST_F(Learn, TakesTheListsOfMatchRecords) {
  run({"match", game, "random", "random", "--games", "3", "--setup", "east=" + folder.write("list", "6 red"),
       "--record", folder.path("saved")});
  EXPECT_EQ(learn({game, folder.path("saved")}).json()["mean"], Json({1, 1, 4}));
  EXPECT_EQ(learn({game, folder.path("saved"), "--role", "east"}).json()["mean"], Json({0, 0, 6}));
}

TEST_F(Learn, ImportsAMatrixInAnyOrderAndRefusesABadOne) {
  const std::string matrix = folder.write(
      "matrix", ";Red;Blue;Green\nblue;-1,5;2;-0,5\nred;2;-1,5;-0,5\ngreen;-0,5;-0,5;1\nmean;3;2;1");
  const Json found = learn({game, "--matrix", matrix}).json();
  EXPECT_EQ(found["mean"], Json({2, 1, 3}));
  EXPECT_EQ(found["correlation"][0][2], -0.75);
  std::filesystem::remove(output);
  const std::string top = "x,red,green,blue\nred,1,0,0\ngreen,0,1,0\n";
  EXPECT_THAT(refusal(top, "--matrix"), HasSubstr("no row for blue"));
  EXPECT_THAT(refusal(top + "mauve,0,0,1", "--matrix"), HasSubstr("input:4:1: error: this names nothing"));
  EXPECT_THAT(refusal(top + "blue,0,1", "--matrix"), HasSubstr("has 2 numbers, not 3"));
  EXPECT_THAT(refusal(top + "blue,0,1,1", "--matrix"), HasSubstr("not symmetric"));
  EXPECT_THAT(refusal(top + "blue,0,0,-1", "--matrix"), HasSubstr("negative variance"));
  EXPECT_THAT(refusal(top + "blue,0,0,1\nmean,1,1,1", "--matrix"), HasSubstr("its lists have 3 items"));
}

TEST_F(Learn, ReproducesTheWorkedFiguresOfLaiHongsMatrix) {
  const std::filesystem::path matrix = shared_folder() / "games" / "magic-covariance.csv";
  if (!exists(matrix)) GTEST_SKIP() << "needs " << matrix;
  const Json items = learn({"magic", "--matrix", matrix}).json()["items"];
  const Player magic(gdl::load_rules(gdl::Source::read(rulesets_folder() / "magic.gdl"),
                                     {gdl::Notation::automatic, {}, rulesets_folder() / "library", true}));
  const prior::Prior imported = prior::read_prior(output, magic.game->traits());
  const auto index = [&](const char* name) {
    return std::find(items.begin(), items.end(), name) - items.begin();
  };
  prior::Counts seen(items.size());
  seen[index("lr")] = 1;
  const std::vector<double> estimate =
      prior::model_of(&imported, {magic.game->traits(), 1, {}})->estimate(seen);
  for (const auto& [name, count] :
       {std::pair("lr", 6.62), {"c1r", 3.27}, {"c2r", 3.87}, {"ir", 3.85}, {"lg", 3.37}})
    EXPECT_NEAR(estimate[index(name)], count, 0.005) << name;
}

TEST_F(Learn, PredictsMagicDecksThatItWasNotTrainedOn) {
  const std::string others = folder.write("others.txt",
                                          "10 LG\n10 LR\n10 C1G\n10 C2G\n10 C1R\n10 IR\n\n"
                                          "20 LW\n20 C1W\n10 C2W\n10 IW\n\n"
                                          "15 LB\n5 LU\n10 C1B\n15 C2B\n5 IB\n5 C1U\n5 IU");
  const Json found = learn({"magic", "--pool", "--test", others}).json();
  EXPECT_EQ(found["lists"], 25);
  ASSERT_EQ(found["log_losses"].size(), 3U);
  EXPECT_EQ(found["log_losses"][2]["shown"], 10);
  expect_both_models_to_beat_no_prior(found["log_losses"]);
}

TEST_F(Learn, RunsThePipelineForStratego) {
  const std::vector<std::string> pipeline = {
      "stratego",   "--pipeline", "--generate", "600", "--keep",          "100",
      "--hold-out", "50",         "--games",    "64",  "--save-held-out", folder.path("held_out.csv")};
  const Json found = learn(pipeline).json();
  EXPECT_GT(found["mean_goal_of_the_kept"].get<double>(), found["mean_goal_of_all"].get<double>() + 3);
  ASSERT_EQ(found["log_losses"].size(), 2U);  // an army has fewer than 10 pieces
  expect_both_models_to_beat_no_prior(found["log_losses"]);

  std::vector<std::string> in_threads = pipeline;
  in_threads.insert(in_threads.end(), {"--threads", "2"});
  EXPECT_EQ(learn(in_threads).json(), found);

  const Json played = run({"match", "stratego", "ismcts:worlds=32,leaves=32,prior=" + output,
                           "pimc:worlds=32,votes=2,agent=(mcts:leaves=16),model=covariance,prior=" + output,
                           "--setup", "red=" + folder.path("held_out.csv"), "--iterations", "32", "--games",
                           "2", "--seed", "1", "--json"})
                          .json();
  for (const Json& agent : played["agents"]) {
    EXPECT_GT(agent["decisions"].get<int>(), 8);
    EXPECT_EQ(agent["consistent_decisions"], agent["decisions"]);
  }
}

}  // namespace
}  // namespace ludex::test
