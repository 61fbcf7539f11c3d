#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public Lab {
 protected:
  void expect_within(const Json& object, const std::string& key, double truth) {
    EXPECT_LT(object[key + "_interval"][0], truth) << key;
    EXPECT_GT(object[key + "_interval"][1], truth) << key;
  }
};

TEST_F(Report, GivesTheKnownFiguresOfRandomTicTacToe) {
  play("games = 'tic_tac_toe'\nagents = ['random', 'random']\nmatches = 4000");
  const Json result = Json::parse(report({"--json"}));
  const Json& game = result["games"][0];
  EXPECT_EQ(result["matches"], 4000);
  expect_within(game, "first_mover", 0.5849 + 0.1270 / 2);
  expect_within(game["roles"][1], "share", 0.2881 + 0.1270 / 2);
  expect_within(game, "draw_rate", 0.1270);
  expect_within(result["agents"][0], "elo", 0);
  expect_within(result["agents"][0], "mean_goal", 50);
  EXPECT_NEAR(game["mean_length"], 7.626, 0.06);
  EXPECT_EQ(game["shortest"], 5);
  EXPECT_EQ(game["longest"], 9);
  EXPECT_NEAR(game["branching"], 5.8, 0.1);
  EXPECT_THAT(query("SELECT count(*) FROM results WHERE agent = 'random' AND goal = 100"),
              testing::ElementsAre(result["agents"][0]["wins"].dump()));
}

TEST_F(Report, ComparesAgentsThatPlayAloneOnTheSameDeals) {
  folder.write("one.kif", naming_game(1));
  const Json result = play("games = 'one.kif'\nagents = ['flat', 'random']\nmatches = 1500\niterations = 9");
  EXPECT_EQ(result["agents"][0]["wins"], 1500);
  expect_within(result["agents"][1], "mean_goal", 50);
  expect_within(result["pairs"][0], "score", 0.75);
  EXPECT_EQ(result["pairs"][0]["draws"], result["agents"][1]["wins"]);
  EXPECT_TRUE(result["games"][0]["first_mover"].is_null());
}

TEST_F(Report, ShowsUnboundedRatingsSeparatePoolsAndRepeatedMatches) {
  folder.write("two.kif", naming_game(2));
  folder.write(
      "zero.sh",
      "while read word rest; do case $word in start) echo ready;; go) echo 'move (name 0)';; esac; done");
  const Json result = play(R"(matches = 10
      iterations = 9
      agents = ['flat', { name = 'zero', agent = 'exec:sh zero.sh' }, 'random', 'random']
      games = [{ game = 'two.kif', agents = ['flat', 'zero'] }, { game = 'two.kif', agents = ['random', 'random #2'] }])");
  EXPECT_TRUE(result["agents"][1]["elo_interval"][0].is_null());
  EXPECT_LT(result["agents"][1]["elo_interval"][1], 0);
  EXPECT_EQ(result["agents"][2]["pool"], 2);
  EXPECT_THAT(report(), testing::AllOf(HasSubstr("[-inf, "), HasSubstr("different pools"),
                                       HasSubstr("every round of flat v zero had the same moves")));
  EXPECT_EQ(Json::parse(report({"--json", "--anchor", "zero"}))["agents"][1]["elo"], 0);
  EXPECT_THAT(report({"--format", "html"}), Not(HasSubstr("nan")));
}

TEST_F(Report, KeepsNamesAsTextInEveryForm) {
  const std::string name = R"(=a"b,<i>&_\%'); DROP TABLE seats;--)";
  play(R"(title = "</title>\u001b[2J"
      games = [{ game = 'tic_tac_toe', name = '<svg>' }]
      matches = 2
      iterations = 5
      agents = [{ agent = 'random', name = """=a"b,<i>&_\\%'); DROP TABLE seats;--""" },
                { agent = 'mcts', name = "<b>\n", c = [0.1, 1] }])");
  EXPECT_EQ(Json::parse(report({"--json"}))["agents"][0]["name"], name);
  EXPECT_THAT(report(), testing::AllOf(HasSubstr(name), Not(HasSubstr("\x1b"))));
  for (const std::string table : {"standings", "pairs", "matches"})
    EXPECT_THAT(report({"--table", table}), HasSubstr(R"(,"'=a""b,<i>&_\%'); DROP TABLE seats;--",)"));
  EXPECT_THAT(report({"--format", "latex"}),
              HasSubstr(R"(\textless{}i\textgreater{}\&\_\textbackslash{}\%)"));
  report({"--output", folder.path("cup.html")});
  const std::string page = folder.read("cup.html");
  for (const char* const tag : {"<i>", "<b>", "<svg>", "<title></title>", "<script", "http://", "https://"})
    EXPECT_THAT(page, Not(HasSubstr(tag)));
  EXPECT_THAT(page, HasSubstr("&lt;b&gt;  by c"));
}

TEST_F(Report, WritesCsvWithAsManyFieldsInEveryRow) {
  play("games = ['tic_tac_toe', 'kuhn_poker']\nagents = ['random', 'random']\nmatches = 4\n[sprt]");
  for (const auto& [table, rows] : {std::pair("standings", 6),
                                    {"pairs", 6},
                                    {"games", 2},
                                    {"roles", 4},
                                    {"tests", 2},
                                    {"failures", 0},
                                    {"matches", 16}}) {
    std::istringstream csv(report({"--table", table}));
    std::vector<std::ptrdiff_t> commas;
    for (std::string line; std::getline(csv, line);) commas.push_back(std::ranges::count(line, ','));
    ASSERT_EQ(commas.size(), rows + 1) << table;
    EXPECT_THAT(commas, testing::Each(commas.front())) << table;
  }
}

TEST_F(Report, ShowsTheBudgetsThatAgentsReallyHad) {
  const std::string game = "games = 'tic_tac_toe'\nmatches = 2\n";
  play(game + "agents = [{ agent = 'random', iterations = 5 }]");
  EXPECT_THAT(report(), HasSubstr("tic_tac_toe: iterations=5, opening=0"));
  const Json result = play(game + "agents = [{ agent = 'random', iterations = 5, clock = 9 }, 'random']");
  EXPECT_THAT(report(), HasSubstr("tic_tac_toe: clock=9s and iterations=5 or time=100ms, opening=0"));
  EXPECT_EQ(result["agents"][0]["budget"], "clock=9s, iterations=5");
  EXPECT_EQ(result["agents"][1]["budget"], "time=100ms");
}

TEST_F(Report, HasEveryColumnOfItsCsvInItsJson) {
  const Json result = play("games = 'kuhn_poker'\nagents = ['random', 'random']\nmatches = 2");
  for (const auto& [table, object] : {std::pair("standings", result["agents"][0]),
                                      {"pairs", result["pairs"][0]},
                                      {"games", result["games"][0]}}) {
    const std::string csv = report({"--table", table});
    std::istringstream heading(csv.substr(0, csv.find('\n')));
    for (std::string key; std::getline(heading, key, ',');) {
      if (key == "game" || key == "agent" || key == "build" || key.ends_with("_high")) continue;
      if (key.ends_with("_low")) key.replace(key.size() - 3, 3, "interval");
      EXPECT_TRUE(object.contains(key)) << key;
    }
  }
  EXPECT_TRUE(result["agents"][0]["wins"].is_number_integer());
}

TEST_F(Report, KeepsLatexWithinItsLimitsOnFloats) {
  folder.write("two.kif", naming_game(2));
  std::string games = "'two.kif'";
  for (int game = 1; game < 40; ++game) games += ", 'two.kif'";
  play("agents = ['random', 'random']\nmatches = 2\ngames = [" + games + "]");
  std::istringstream latex(report({"--format", "latex"}));
  int floats = 0;
  int waiting = 0;
  int rows = 0;
  for (std::string line; std::getline(latex, line);) {
    if (line == "\\clearpage") waiting = 0;
    rows += line.ends_with("\\\\") ? 1 : 0;
    ASSERT_LE(rows, 40);
    if (!line.starts_with("\\begin{table}")) continue;
    ASSERT_LE(++waiting, 18);
    ++floats;
    rows = 0;
  }
  EXPECT_GT(floats, 120);
}

TEST_F(Report, ShowsAnUnfinishedTournament) {
  play("games = 'tic_tac_toe'\nagents = ['random', 'random', 'random']\nmatches = 4");
  for (const auto& [kept, missing] : {std::pair("pairing = 1 AND number < 3", 9), {"0", 12}}) {
    for (const std::string table : {"seats", "matches"})
      query("DELETE FROM " + table + " WHERE NOT (" + kept + ")");
    EXPECT_EQ(Json::parse(report({"--json"}))["missing"], missing);
    for (const char* const format : {"text", "csv", "latex", "html"})
      EXPECT_THAT(report({"--format", format}), Not(HasSubstr("nan")));
  }
}

TEST_F(Report, RefusesFilesThatAreNotItsOwnAndLeavesThemAlone) {
  const std::string spec = "games = 'tic_tac_toe'\nagents = 'random'\nmatches = 2";
  const auto refusal = [&](const std::string& name) { return run({"report", folder.path(name)}).err; };
  EXPECT_THAT(refusal("absent.db"), HasSubstr("No such file"));
  folder.write("notes.txt", "my notes");
  EXPECT_THAT(refusal("notes.txt"), HasSubstr("is not a tournament database"));
  EXPECT_THAT(attempt(spec, {"--db", folder.path("notes.txt")}).err,
              HasSubstr("is not a tournament database"));
  EXPECT_EQ(folder.read("notes.txt"), "my notes");

  folder.write("other.db", "");
  query("CREATE TABLE birds (name)", "other.db");
  EXPECT_THAT(attempt(spec, {"--db", folder.path("other.db")}).err,
              HasSubstr("is not a tournament database"));

  play(spec);
  EXPECT_EQ(run({"report", folder.path("cup.toml"), "--output", folder.path("cup.db")}).status, 2);
  EXPECT_EQ(run({"report", folder.path("cup.toml"), "--json"}).json()["matches"], 2);
  query("PRAGMA user_version = 4");
  EXPECT_THAT(refusal("cup.db"), HasSubstr("has format 4, but this Ludex reads only up to 3"));
  EXPECT_EQ(attempt(spec).status, 1);
}

}  // namespace
}  // namespace ludex::test
