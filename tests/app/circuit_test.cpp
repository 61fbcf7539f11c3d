#include <gmock/gmock.h>

#include "tests/app/run_command.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> stages_of(std::vector<std::string> options) {
  options.insert(options.begin(), {"circuit", "tic_tac_toe", "--part", "step 0", "--json"});
  std::vector<std::string> stages;
  const Json result = run(options).json();
  for (const Json& stage : result["stages"]) stages.push_back(stage["stage"]);
  return stages;
}

TEST(CircuitCommand, ListsTheStagesThatRan) {
  EXPECT_THAT(stages_of({}),
              testing::IsSupersetOf({"carry", "simplify", "tables", "share", "draw", "order"}));
  EXPECT_THAT(stages_of({"--without", "Share,carry", "--without", "simplify"}),
              testing::Each(testing::Not(testing::AnyOf("share", "carry", "simplify"))));
}

TEST(CircuitCommand, PrintsAStage) {
  EXPECT_THAT(run({"circuit", "tic_tac_toe", "--part", "game", "--print", "phases"}).out,
              HasSubstr(" 10 (turn x)\n"));
  EXPECT_THAT(run({"circuit", "tic_tac_toe", "--part", "score", "--print", "share"}).out,
              HasSubstr("out0 = "));
}

TEST(CircuitCommand, RefusesUnknownNames) {
  EXPECT_EQ(run({"bench", "tic_tac_toe", "--without", "magic"}).status, 2);
  EXPECT_THAT(run({"circuit", "tic_tac_toe", "--part", "step 7"}).err, HasSubstr("no part called step 7"));
}

}  // namespace
}  // namespace ludex::test
