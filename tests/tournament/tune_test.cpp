#include "search/agent_spec.h"
#include "tests/tournament/lab.h"
#include "tournament/run/tuning/ntbea.h"
#include "tournament/spec/variation.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// In the naming game it takes the best move with these odds, and else the worst.
class Gambler final : public Agent {
 public:
  Gambler(const Seat& seat, double odds) : random_(seat.seed), odds_(odds) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    return random_.fraction() < odds_ ? turn.legal_moves.back() : turn.legal_moves.front();
  }

 private:
  Random random_;
  double odds_;
};

class Tune : public Lab {
 protected:
  // By default its odds are 0.3, and with x=3 and the flag 0.9.
  void SetUp() override {
    register_agent_kind({"gambler",
                         "",
                         "tests",
                         {AgentOption::whole("x", 1, 0, 9, "any"), AgentOption::flag("bold", false, "any"),
                          AgentOption::number("idle", 0, 0, 9, "any")},
                         [](const Seat& seat, const OptionValues& options) {
                           return std::make_unique<Gambler>(
                               seat,
                               0.7 - 0.2 * std::abs(options.number("x") - 3) + 0.2 * options.number("bold"));
                         }});
  }

  Outcome tune(int players, std::vector<std::string> options) {
    options.insert(options.begin(), {"tune", folder.write("game.kif", naming_game(players)), "gambler",
                                     "--seed", "1", "--iterations", "1", "--json"});
    return run(options);
  }
};

TEST_F(Tune, FindsTheBestOptionsAndMeasuresTheirTrueGain) {
  // Alone the score is the odds. Against others it is a half plus half the lead in odds.
  for (const auto& [players, gain] : {std::pair(1, 0.6), {2, 0.3}, {3, 0.3}}) {
    const Json result = tune(players, {"--vary", "x=0..5", "--vary", "bold", "--games",
                                       std::to_string(300 * players), "--confirm", "300"})
                            .json();
    EXPECT_EQ(result["agent"], "gambler:x=3,bold=1");
    const Json& confirmation = result["confirmation"];
    EXPECT_EQ(confirmation["games"], 300);
    EXPECT_EQ(confirmation["verdict"], "better");
    EXPECT_LT(confirmation["gain_interval"][0], gain);
    EXPECT_GT(confirmation["gain_interval"][1], gain);
  }
}

TEST_F(Tune, DoesNotConfirmAWinnerThatWasOnlyLuckyWhateverTheJobs) {
  const auto with_jobs = [&](const std::string& jobs) {
    return tune(2, {"--vary", "idle=1..9", "--against", "random", "--games", "60", "--confirm", "200",
                    "--jobs", jobs})
        .json();
  };
  const Json result = with_jobs("1");
  EXPECT_EQ(result["confirmation"]["verdict"], "undecided");
  EXPECT_LT(result["confirmation"]["untuned_score_interval"][0], 0.4);
  EXPECT_GT(result["confirmation"]["untuned_score_interval"][1], 0.4);
  EXPECT_EQ(with_jobs("3"), result);
}

TEST_F(Tune, SaysWhatIsWrongWithItsOptions) {
  for (const auto& [text, message] : {std::pair("y=1,2", "has no option 'y'"),
                                      {"x", "at least two values"},
                                      {"x=1,10", "from 0 to 9"},
                                      {"x=5..1", "two rising numbers"},
                                      {"x=1..5/1", "the count after /"}}) {
    last = tune(2, {"--vary", text});
    EXPECT_EQ(last.status, 2);
    EXPECT_THAT(last.err, HasSubstr(message));
  }
  EXPECT_THAT(tune(2, {}).err, HasSubstr("say which options"));
  EXPECT_THAT(tune(2, {"--vary", "bold", "--vary", "BOLD"}).err, HasSubstr("names bold twice"));
}

TEST_F(Tune, LeavesOutChoicesThatDoNotSuitTheGameAndRefusesListedOnes) {
  const auto varying = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"tune", "tic_tac_toe", "mcts", "--iterations", "5", "--games", "20",
                                     "--confirm", "2", "--seed", "1", "--jobs", "1", "--json"});
    return run(options);
  };
  last = varying({"--vary", "select"});
  ASSERT_EQ(last.status, 0) << last.err;
  EXPECT_THAT(last.err, HasSubstr("select=heuristic cannot be tried: in tic_tac_toe"));
  const Json values = last.json()["values"];
  const auto left_out =
      std::ranges::find_if(values, [](const Json& row) { return row["value"] == "heuristic"; });
  ASSERT_NE(left_out, values.end());
  EXPECT_EQ((*left_out)["rounds"], 0);

  last = varying({"--vary", "select=ucb1,ucb_v,heuristic"});
  EXPECT_EQ(last.status, 1);
  EXPECT_THAT(last.err, HasSubstr("select=heuristic cannot be tried"));
  last = varying({"--vary", "material=0.1,0.6", "--vary", "mobility=0.1,0.6"});
  EXPECT_EQ(last.status, 1);
  EXPECT_THAT(last.err, testing::AllOf(HasSubstr("cannot be tried"), HasSubstr("add up to 1 at most")));
}

TEST(Variations, AreListsAndRanges) {
  const auto values = [](const std::string& text, bool whole) {
    return tournament::Variation::read(text, whole).values;
  };
  EXPECT_THAT(values(" a = off, rave ,off,", false), ElementsAre("off", "rave"));
  EXPECT_THAT(values("a=-1..2,9", true), ElementsAre("-1", "0", "1", "2", "9"));
  EXPECT_THAT(values("a=0.01..1/3", false), ElementsAre("0.01", "0.1", "1"));
  EXPECT_THAT(values("a=0..1/5", false), ElementsAre("0", "0.25", "0.5", "0.75", "1"));
  EXPECT_THAT(values("a=1..64", true), ElementsAre("1", "2", "4", "8", "16", "32", "64"));
  EXPECT_THAT(values("a=../x.book,y.book", false), ElementsAre("../x.book", "y.book"));
}

// Of 3,125 points, in fewer trials than that. Two options matter only together.
TEST(Ntbea, ComesCloseToTheBestOfANoisyFunction) {
  const auto odds_at = [](const tournament::Ntbea::Point& point) {
    return 0.2 + 0.05 * static_cast<double>(point[0] + point[1]) + (point[2] == point[3] ? 0.2 : 0);
  };
  double total = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    tournament::Ntbea ntbea(std::vector<std::size_t>(5, 5), seed);
    Random random(seed);
    for (int trial = 0; trial < 600; ++trial) {
      const tournament::Ntbea::Point point = ntbea.propose();
      ntbea.learn(point, random.fraction() < odds_at(point) ? 1 : 0);
    }
    total += odds_at(ntbea.best());
  }
  EXPECT_GT(total / 5, 0.72) << "the best is 0.8, and the mean 0.44";
}

}  // namespace
}  // namespace ludex::test
