#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

// Every match has two steps and the same goals.
constexpr std::string_view two_steps = R"((role a) (role b) (init (at 0)) (succ 0 1) (succ 1 2)
(legal a left) (legal a right) (legal b wait)
(<= (next (at ?n)) (true (at ?m)) (succ ?m ?n))
(<= terminal (true (at 2))) (goal a 80) (goal b 20))";

class CommandLine : public testing::Test {
 protected:
  static std::vector<Words> every_command(const std::string& game, const std::string& moves) {
    return {{"check", game},
            {"replay", game, moves},
            {"perft", game, "1"},
            {"bench", game, "--seconds", "1ms"},
            {"match", game, "random", "random"}};
  }

  TemporaryFolder folder;
  std::string game = folder.write("game.kif", two_steps);
  std::string no_moves = folder.write("none.moves", "");
};

TEST_F(CommandLine, CheckPassesTheBundledRulesets) {
  for (const char* name : {"tic_tac_toe", "connect_four", "Connect-Four"}) {
    const Outcome outcome = run({"check", name, "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.json().at("diagnostics"), Json::array());
  }
}

TEST_F(CommandLine, CheckFailsOnlyForErrors) {
  const std::string bent = folder.write("bent.kif", std::string(two_steps) + "\n(legal b (rest))");
  const Outcome warned = run({"check", bent, "--json"});
  EXPECT_EQ(warned.status, 0);
  EXPECT_EQ(warned.json().at("diagnostics"), Json::parse(R"([{"severity": "warning", "line": 5, "column": 10,
    "message": "(rest) has no arguments, so it takes no parentheses; read as rest"}])"));

  const std::string broken = folder.write("broken.kif", std::string(two_steps) + "\n(legal b ?m)");
  EXPECT_EQ(run({"check", broken, "--json"}).json().at("diagnostics").at(0).at("severity"), "error");
  const Outcome refused = run({"check", broken});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, StartsWith(broken + ":5:10: error: ?m is unsafe"));
  EXPECT_THAT(refused.out, HasSubstr("    5 | (legal b ?m)\n      |          ^~\n"));
}

TEST_F(CommandLine, CheckWritesValidJsonForALatin1File) {
  const std::string latin = folder.write("latin.kif", std::string(two_steps) + "(legal b (caf\xE9))");
  EXPECT_THAT(run({"check", latin, "--json"}).json().at("diagnostics").at(0).value("message", ""),
              StartsWith("(caf\uFFFD) has no arguments"));
}

TEST_F(CommandLine, ReplayPrintsALineForEachState) {
  const std::string coin = folder.write("coin.kif", hidden_coin);
  const std::string moves = folder.write("m", "(wait (toss heads heads))\n((guess tails) wait)\n");
  const Json expected = Json::parse(R"json([
    {"step": 0, "state": ["tossing"], "terminal": false, "move": ["wait", "(toss heads heads)"],
     "legal": {"guesser": ["wait"], "random":
               ["(toss heads heads)", "(toss heads tails)", "(toss tails heads)", "(toss tails tails)"]},
     "sees": {"guesser": ["matched"]}},
    {"step": 1, "state": ["(coin heads)"], "terminal": false, "move": ["(guess tails)", "wait"],
     "legal": {"guesser": ["(guess heads)", "(guess tails)"], "random": ["wait"]}, "sees": {"guesser": []}},
    {"step": 2, "state": ["over"], "terminal": true, "goals": {"guesser": 0}}])json");
  for (const char* engine : {"relational", "circuit"}) {
    EXPECT_EQ(Json(run({"replay", coin, moves, "--json", "--engine", engine}).json_lines()), expected);
  }
}

TEST_F(CommandLine, ReplayRefusesAnIllegalMove) {
  const std::string moves = folder.write("m", "(left wait)\n(left right)\n");
  const Outcome outcome = run({"replay", game, moves});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, StartsWith(moves + ":2:7: error: right is not a legal move for b"));
}

TEST_F(CommandLine, PerftCountsFromAnyState) {
  EXPECT_EQ(run({"perft", "tic_tac_toe", "4", "--json"}).json().at("nodes"), 3024);
  EXPECT_EQ(run({"perft", "tic_tac_toe", "2"}).out, "depth 2: 72 nodes\n");
  const std::string state = folder.write("state", "(turn o) (marked 2 2 x)");
  const std::string rules = folder.write("rules.kif", ruleset("tic_tac_toe"));
  EXPECT_EQ(run({"perft", rules, "2", "--state", state, "--json"}).json().at("nodes"), 56);
}

TEST_F(CommandLine, BenchReportsItsFigures) {
  const std::vector<std::tuple<Words, std::string, std::string>> ways = {
      {{"--threads", "2"}, "circuit", every_backend().front().name},
      {{"--isa", "portable", "--lanes", "1"}, "circuit", "portable"},
      {{"--engine", "relational"}, "relational", "scalar"}};
  for (const auto& [options, engine, isa] : ways) {
    Words arguments = {"bench", game, "--seconds", "0.01", "--seed", "1", "--json"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Json result = run(arguments).json();
    EXPECT_EQ(result.at("engine"), engine);
    EXPECT_EQ(result.at("isa"), isa);
    EXPECT_EQ(result.at("mean_length"), 2);
    EXPECT_EQ(result.at("mean_goals"), Json({80, 20}));
    EXPECT_TRUE(result.at("setup_s").is_number());
    EXPECT_DOUBLE_EQ(result.at("states_per_s").get<double>(), 2 * result.at("playouts_per_s").get<double>());
  }
}

TEST_F(CommandLine, MatchReportsEachAgent) {
  for (const Words& budget : {Words{"--iterations", "10"}, {"--time", "1ms"}, {"--clock", "20ms"}}) {
    const Outcome outcome = run({"match", game, "mcts:c=1", "flat", "--games", "3", "--start-clock", "1ms",
                                 "--json", budget[0], budget[1]});
    EXPECT_EQ(outcome.json().at("agents"), Json::parse(R"([
      {"name": "mcts:c=1", "mean_goal": 60, "wins": 2, "draws": 0, "losses": 1, "substituted": 0},
      {"name": "flat", "mean_goal": 40, "wins": 1, "draws": 0, "losses": 2, "substituted": 0}])"));
  }
}

TEST_F(CommandLine, MatchRepeatsForASeedAndItsRecordReplays) {
  for (const char* seed : {"4", "4", "5"}) {
    const Outcome outcome = run({"match", "connect_four", "mcts", "random", "--iterations", "100", "--seed",
                                 seed, "--record", folder.path("saved")});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(folder.read("saved/match-0001.moves"), folder.read("saved/match-0002.moves"));
  EXPECT_NE(folder.read("saved/match-0001.moves"), folder.read("saved/match-0003.moves"));
  EXPECT_EQ(run({"replay", "connect_four", folder.path("saved/match-0001.moves"), "--json"})
                .json_lines()
                .back()
                .at("goals"),
            Json({{"red", 100}, {"yellow", 0}}));
}

TEST_F(CommandLine, UnusableFilesGetAMessageAndStatus1) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {folder.path("missing.kif"), "cannot read"},
      {folder.path(""), "cannot read"},
      {"no_such_game", "no rule file or bundled ruleset 'no_such_game'"},
      {folder.write("empty.kif", ""), "the file is empty"},
      {folder.write("binary.kif", std::string_view("\x7F\x45LF\2\0\0", 7)), "not a text file"},
      {folder.write("cut.kif", two_steps.substr(0, two_steps.size() - 3)), "never closed"}};
  for (const auto& [file, message] : files) {
    for (const Words& command : every_command(file, no_moves)) {
      const Outcome outcome = run(command);
      EXPECT_EQ(outcome.status, 1) << command[0] << " " << file;
      EXPECT_THAT(outcome.out + outcome.err, HasSubstr(message)) << command[0];
    }
    EXPECT_EQ(run({"check", file, "--json"}).json().at("diagnostics").at(0).at("severity"), "error");
  }
  EXPECT_EQ(run({"replay", game, folder.path("missing.moves")}).status, 1);
  EXPECT_EQ(run({"match", game, "random", "random", "--record", game}).status, 1);
}

TEST_F(CommandLine, FaultsInPlayGetAMessageAndStatus1) {
  const std::vector<std::pair<std::string, std::string>> games = {
      {"(<= (legal a go) (true on)) (goal a 0) (<= terminal (true over))", "a has no legal move"},
      {"(legal a go) (<= (goal a 0) (true on)) (next over) (<= terminal (true over))", "a has no goal"},
      {"(legal a go) (goal a 0) (<= terminal (true over))", "has not ended"}};
  for (const auto& [rules, message] : games) {
    const std::string file = folder.write("faulty.kif", "(role a) (init on) " + rules);
    for (const Words& command :
         {Words{"bench", file}, {"bench", file, "--engine", "relational"}, {"match", file, "random"}}) {
      const Outcome outcome = run(command);
      EXPECT_EQ(outcome.status, 1) << rules;
      EXPECT_THAT(outcome.err, HasSubstr(message));
    }
  }
}

TEST_F(CommandLine, SaysWhenItFallsBack) {
  const std::string growing = folder.write(
      "growing.kif", std::string(two_steps) + "(init (t 0)) (<= (next (t (f ?x ?x))) (true (t ?x)))");
  const Outcome fallen = run({"perft", growing, "2", "--json"});
  EXPECT_EQ(fallen.json().at("nodes"), 4);
  EXPECT_THAT(fallen.err, HasSubstr("using the relational engine"));
  const Outcome refused = run({"perft", growing, "2", "--engine", "circuit"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("too large for the circuit engine"));
}

TEST_F(CommandLine, WrongUsageGetsStatus2) {
  const std::vector<Words> commands = {{},
                                       {"dance"},
                                       {"check"},
                                       {"check", game, "--frob"},
                                       {"replay", game},
                                       {"perft", game},
                                       {"perft", game, "-1"},
                                       {"perft", game, "two"},
                                       {"perft", game, "1", "--engine", "steam"},
                                       {"bench", game, "--seconds", "0"},
                                       {"bench", game, "--seconds", "nan"},
                                       {"bench", game, "--threads", "0"},
                                       {"match", game, "random"},
                                       {"match", game, "random", "nobody"},
                                       {"match", game, "random", "mcts:c=x"},
                                       {"match", game, "random", "random", "--time", "5 parsecs"},
                                       {"match", game, "random", "random", "--games", "0"}};
  for (const Words& command : commands) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(command);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST_F(CommandLine, HelpHasAnExample) {
  EXPECT_THAT(run({"--help"}).out, HasSubstr("Example:\n  ludex "));
  for (const Words& command : every_command(game, no_moves)) {
    const Outcome outcome = run({command[0], "--help"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Example:\n  ludex " + command[0] + " "));
    EXPECT_THAT(outcome.out, HasSubstr("--json"));
  }
}

TEST_F(CommandLine, DrawsProgressOnlyOnATerminal) {
  for (const Words& command : every_command(game, no_moves)) {
    const Outcome piped = run(command);
    EXPECT_EQ(piped.status, 0);
    EXPECT_EQ(piped.err, "");
  }
  const Outcome shown = run({"match", game, "random", "random"}, true);
  EXPECT_THAT(shown.err, HasSubstr("playing ["));
  EXPECT_THAT(shown.err, testing::EndsWith("\r\x1B[K"));
  EXPECT_THAT(shown.out, Not(HasSubstr("\r")));
}

}  // namespace
}  // namespace ludex::test
