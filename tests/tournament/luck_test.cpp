#include "base/statistics/control_variate.h"
#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

TEST(ControlVariate, ItsNarrowerIntervalsStillHoldTheTruth) {
  Random random(1);
  int holding = 0;
  double plain_width = 0, width = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    statistics::ControlVariate sums;
    for (int round = 0; round < 100; ++round) {
      const double luck = random.fraction() - 0.5;
      sums.add_round(luck + 0.4 * random.fraction() > 0.1 ? 1 : 0, luck);
    }
    const statistics::Estimate estimate = sums.adjusted();
    holding += estimate.low < 0.6 && 0.6 < estimate.high ? 1 : 0;
    width += estimate.high - estimate.low;
    plain_width += sums.plain().high - sums.plain().low;
  }
  EXPECT_NEAR(holding, 955, 20);
  EXPECT_LT(width, 0.7 * plain_width);
}

class Luck : public Lab {};

// A coin decides it. What the players say turns the coin over, so that the matches of a round differ.
constexpr const char* coin_toss =
    R"((role a) (role b) (role random) (init (step 0)) (card 0) (card 100) (rest 0 100) (rest 100 0)
  (<= (legal ?r (say ?w)) (role ?r) (distinct ?r random) (true (step 0)) (word ?w)) (word yes) (word no)
  (<= (legal random wait) (true (step 0))) (<= (next (step 1)) (true (step 0)))
  (<= (next agreed) (does a (say ?w)) (does b (say ?w)))
  (<= (legal ?r wait) (role ?r) (distinct ?r random) (true (step 1)))
  (<= (legal random (deal ?c)) (true (step 1)) (card ?c))
  (<= (next (won ?c)) (does random (deal ?c)) (true agreed))
  (<= (next (won ?d)) (does random (deal ?c)) (rest ?c ?d) (not (true agreed)))
  (<= terminal (true (won ?c))) (<= (goal a ?c) (true (won ?c))) (<= (goal b ?d) (true (won ?c)) (rest ?c ?d)))";

TEST_F(Luck, AGameThatChanceDecidesComesOutEven) {
  const std::string rules = folder.write("cards.kif", coin_toss);
  play(R"(games = ["cards.kif", "tic_tac_toe"]
          agents = [{ name = "one", agent = "random" }, { name = "other", agent = "random" }]
          matches = 60
          iterations = 1)");
  EXPECT_THAT(Json::parse(report({"--luck", "--json"}))["luck"], testing::IsEmpty());
  EXPECT_THAT(last.err, HasSubstr("no network is for its rules"));
  EXPECT_THAT(last.err, HasSubstr("tic_tac_toe: it has no chance"));

  ASSERT_EQ(
      run({"train", rules, "--games", "8", "--threads", "1", "--output", folder.path("other.safetensors")})
          .status,
      0);
  const Json rows = Json::parse(report({"--net", folder.path("other.safetensors"), "--json"}))["luck"];
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["rounds"], 30);
  EXPECT_GT(std::abs(rows[0]["score"].get<double>() - 0.5), 0.01);
  EXPECT_NEAR(rows[0]["without_luck"].get<double>(), 0.5, 1e-9);
  EXPECT_NEAR(rows[0]["explained"].get<double>(), 1, 1e-9);

  const Outcome misfit =
      run({"report", folder.path("cup.db"), "--net", (rulesets_folder() / "reversi.safetensors").string()});
  EXPECT_EQ(misfit.status, 1);
  EXPECT_THAT(misfit.err, HasSubstr("was trained on reversi.gdl"));

  std::filesystem::rename(folder.path("other.safetensors"), folder.path("cards.safetensors"));
  EXPECT_THAT(report({"--luck"}), HasSubstr("Scores without luck"));
  EXPECT_THAT(report({"--luck", "--format", "csv"}), testing::StartsWith("game,lineup,agent,rounds,score,"));
}

}  // namespace
}  // namespace ludex::test
