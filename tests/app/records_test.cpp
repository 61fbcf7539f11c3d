#include <gmock/gmock.h>

#include "base/build.h"
#include "match/moves_file.h"
#include "match/record_header.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class SavedMatches : public testing::Test {
 protected:
  // Plays a match with these options, and returns its record.
  std::string record(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"match", game, "random", "--record", folder.path("")});
    EXPECT_EQ(run(arguments).err, "");
    return folder.path(fmt::format("match-{:04}.moves", ++records));
  }

  Outcome replay_of(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"replay", game, "--json"});
    return run(arguments);
  }

  void edit_rules(const std::string& old, const std::string& by) {
    std::string text = folder.read("stairs.gdl");
    folder.write("stairs.gdl", text.replace(text.find(old), old.size(), by));
  }

  TemporaryFolder folder;
  int records = 0;
  std::string game = folder.write("stairs.gdl", R"(param size = 9
    param prize = size * 10
    role(ann)
    var stair : 0..size = 0
    phase climbing by ann { legal(up)  up :: stair += 1 }
    terminal :- stair = size
    goal(ann, prize))");
};

TEST_F(SavedMatches, BringTheirParametersToEveryCommand) {
  const std::string five = record({"--set", "size=5"});
  const Outcome replayed = replay_of({five});
  EXPECT_EQ(replayed.err, "");
  EXPECT_EQ(replayed.json_lines().back()["goals"]["ann"], 50);
  EXPECT_EQ(run({"analyze", game, five, "--json"}).json()["value"], 50);
  EXPECT_EQ(run({"why", game, five, "goal(ann, 50)", "--json"}).json()["holds"], true);
  EXPECT_EQ(replay_of({five, "--set", "SIZE=5"}).out, replayed.out);
  const std::string nine = record({});
  EXPECT_EQ(replay_of({five, nine, five}).out, replayed.out + replay_of({nine}).out + replayed.out);
}

TEST_F(SavedMatches, AreRefusedWithOtherParameters) {
  const Outcome outcome = replay_of({record({}), "--set", "size=10"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("match-0001.moves was played with size=9, but this game has size=10"));
}

TEST_F(SavedMatches, OutliveNewDefaultsCommentsAndAdvice) {
  const std::string saved = record({});
  const std::string before = replay_of({saved}).out;
  edit_rules("param size = 9", "% Lower now.\nadvice { heuristic(ann) = stair }\nparam size = 4");
  const Outcome after = replay_of({saved});
  EXPECT_EQ(after.out, before);
  EXPECT_EQ(after.err, "");
}

TEST_F(SavedMatches, SayWhenTheRulesHaveChanged) {
  const std::string saved = record({});
  const std::vector<std::vector<std::string>> commands = {
      {"replay", game, saved, "--json"},
      {"analyze", game, saved, "--json"},
      {"why", game, saved, "terminal", "--json"},
      {"beliefs", game, saved, "--json"},
      {"play", game, "random", "--resume", saved, "--json"}};
  for (const auto& command : commands) EXPECT_FALSE(run(command).json_lines().back().contains("other_rules"));
  edit_rules("goal(ann, prize)", "goal(ann, prize + 1)");
  for (const auto& command : commands) {
    const Outcome outcome = run(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("match-0001.moves was played under other rules"));
    for (const Json& line : outcome.json_lines()) EXPECT_TRUE(line.value("other_rules", false)) << line;
  }
  const std::vector<Json> both = replay_of({saved, record({})}).json_lines();
  EXPECT_TRUE(both.front().contains("other_rules"));
  EXPECT_FALSE(both.back().contains("other_rules"));
}

TEST_F(SavedMatches, BringTheStateThatTheyBeganFrom) {
  const std::string seventh = folder.write("seventh", "(stair 7) (phase climbing)");
  const std::string saved = record({"--state", seventh});
  const Outcome outcome = replay_of({saved});
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.json_lines().back()["terminal"], true);
  EXPECT_EQ(replay_of({saved, "--state", seventh}).out, outcome.out);
  EXPECT_THAT(replay_of({saved, "--state", folder.write("first", "(phase climbing)")}).err,
              HasSubstr("was played from another initial state"));
  EXPECT_THAT(replay_of({record({}), "--state", seventh}).err,
              HasSubstr("from the rules' own initial state"));
}

TEST_F(SavedMatches, MayBeWrittenByHand) {
  const Outcome outcome =
      replay_of({folder.write("m", "\xEF\xBB\xBF\r\n ;; Ludex\xC2\xA0SET\tSize=1 \r\n(UP)\r\n")});
  EXPECT_EQ(outcome.json_lines().back()["goals"]["ann"], 10);
  EXPECT_THAT(replay_of({folder.write("m", "\n; ludex set size 1")}).err,
              HasSubstr("m:2:1: error: a parameter is written NAME=VALUE"));
  EXPECT_THAT(replay_of({folder.write("m", "\n; ludex state (stare 1)")}).err,
              HasSubstr("m:2:15: error: no state"));
}

TEST(MovesFile, NotesTheBuildTheRulesAndThePlayers) {
  const Player player(hidden_coin);
  MatchRecord record;
  record.goals = {100, no_goal};
  const gdl::Source saved("m", format_match(record, *player.game, {"mcts:c=1,amaf=rave\n(wait)", "chance"}));
  const RecordHeader header(saved);
  EXPECT_EQ(header.build, program_build());
  EXPECT_EQ(header.rules_fingerprint, player.game->traits().rules_fingerprint);
  EXPECT_THAT(recorded_players(saved, *player.game),
              testing::ElementsAre("mcts:c=1,amaf=rave (wait)", "chance"));
  EXPECT_EQ(without_record_header(saved),
            "; guesser: mcts:c=1,amaf=rave (wait), goal 100\n; random: chance\n");
}

}  // namespace
}  // namespace ludex::test
