#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/search/card_games.h"

namespace ludex::test {
namespace {

struct CalibrationCase {
  std::string game;
  int matches;
  double most_error;  // mostly the luck of so few matches
  int worlds = 512;
  double most_ruled_out = 0.01;

  friend std::ostream& operator<<(std::ostream& out, const CalibrationCase& one) { return out << one.game; }
};

class CalibratedBeliefs : public testing::TestWithParam<CalibrationCase> {};

INSTANTIATE_TEST_SUITE_P(, CalibratedBeliefs,
                         testing::ValuesIn(std::vector<CalibrationCase>{{"kuhn_poker", 100, 0.01},
                                                                        {"leduc_poker", 100, 0.01},
                                                                        {"liars_dice", 100, 0.01},
                                                                        {"phantom_tic_tac_toe", 200, 0.03},
                                                                        {"stratego", 16, 0.05},
                                                                        {"hearts", 4, 0.03},
                                                                        {"magic", 1, 0.1, 128, 0.1},
                                                                        {"whist.kif", 90, 0.015},
                                                                        {"discards.gdl", 24, 0.04},
                                                                        {"fishing.gdl", 4, 0.03}}),
                         [](const auto& one) { return one.param.game.substr(0, one.param.game.find('.')); });

TEST_P(CalibratedBeliefs, GiveFactsTheirFrequencies) {
  const auto& [game, matches, most_error, worlds, most_ruled_out] = GetParam();
  const std::string name = game.find('.') == std::string::npos ? game : card_game_file(game).string();
  const Json found = run({"beliefs", name, "--calibrate", std::to_string(matches), "--worlds",
                          std::to_string(worlds), "--seed", "1", "--json"})
                         .json();
  EXPECT_GT(found["decisions"], 20);
  EXPECT_EQ(found["consistent_decisions"], found["decisions"]);
  EXPECT_LT(found["error"].get<double>(), most_error);
  EXPECT_LT(found["ruled_out"].get<double>(), most_ruled_out);
}

TEST(CalibrationCommand, ShowsThatOneParticleIsTooSureOfItself) {
  const Json found = run({"beliefs", "leduc_poker", "--calibrate", "50", "--worlds", "1", "--exact", "0",
                          "--seed", "1", "--json"})
                         .json();
  EXPECT_GT(found["error"].get<double>(), 0.5);
  EXPECT_GT(found["ruled_out"].get<double>(), 0.5);
  EXPECT_THAT(run({"beliefs", "tic_tac_toe", "--calibrate", "1"}).err, testing::HasSubstr("hides nothing"));
  EXPECT_EQ(run({"beliefs", "kuhn_poker", "--calibrate", "1", "--role", "first"}).status, 2);
}

// East is void in clubs, and had the fewer cards to choose its discard from the more hearts it holds.
TEST(HeartsBeliefs, ShareOutTheUnseenCards) {
  const std::filesystem::path file = shared_folder() / "faults/hearts-one-trick.moves";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent";
  const auto expect_all = [](const std::string& moves, const std::string& pattern, double probability,
                             int count) {
    const Json found = run({"beliefs", "hearts", moves, "--set", "pass_offset=0", "--role", "north", "--seed",
                            "1", "--json"})
                           .json();
    for (const auto& [fact, value] : found["facts"].items()) {
      if (!testing::Value(fact, testing::ContainsRegex(pattern))) continue;
      EXPECT_NEAR(value.get<double>(), probability, 0.04) << fact;
      --count;
    }
    EXPECT_EQ(count, 0);
  };
  expect_all(file, "hand east.*hearts", 0.42, 13);
  const std::string text(gdl::Source::read(file).text());
  TemporaryFolder folder;
  expect_all(folder.write("deal.moves", text.substr(0, text.find("((play"))), "hand (east|south|west)",
             1.0 / 3, 3 * 39);
}

}  // namespace
}  // namespace ludex::test
