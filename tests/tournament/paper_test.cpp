#include <fmt/format.h>

#include <cstdlib>

#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Paper : public Lab {
 protected:
  // It always names this number, which is its goal.
  std::string naming(const std::string& name, int number) {
    const std::string file = fmt::format("name{}.sh", number);
    folder.write(file, fmt::format("while read word rest; do case $word in start) echo ready;; go) echo "
                                   "'move (name {})';; esac; done",
                                   number));
    return fmt::format("{{ name = '{}', agent = 'exec:sh {}' }}", name, file);
  }

  void play_awkward_names() {
    play(R"(title = "50% & #1_\n\\"
        games = [{ game = 'tic_tac_toe', name = 'a_b & c' }, { game = 'pig', name = '#2 50% ą', set = { target = 9 } }]
        agents = [{ agent = 'random', name = '[x]_{^~\ε♠éę«þ„Đ$"' }, { agent = 'flat', name = 'R&D_#1%', iterations = [1, 8] }]
        matches = 4
        iterations = 1)");
  }
};

TEST_F(Paper, RanksTheAgentsInEachGameAndTestsTheirMeanRanks) {
  folder.write("two.kif", naming_game(2));
  std::string reversed = naming_game(2);
  const std::string plain = "(<= (goal ?r ?n) (true (named ?r ?n)))";
  reversed.replace(
      reversed.find(plain), plain.size(),
      "(<= (goal ?r ?g) (true (named ?r ?n)) (worth ?n ?g)) (worth 0 50) (worth 50 50) (worth 100 100)");
  folder.write("tied.kif", reversed);
  const Json ranking = play(fmt::format(
      "games = ['two.kif', 'two.kif', 'tied.kif']\nmatches = 2\niterations = 1\nagents = [{}, {}, {}]",
      naming("low", 0), naming("high", 100), naming("middle", 50)))["ranking"];
  EXPECT_EQ(ranking["ranks"][0], Json({{"agent", "high"}, {"mean_rank", 1}}));
  EXPECT_DOUBLE_EQ(ranking["ranks"][1]["mean_rank"], (2 + 2 + 2.5) / 3);
  EXPECT_DOUBLE_EQ(ranking["friedman"]["chi_squared"], 62.0 / 11);
  EXPECT_DOUBLE_EQ(ranking["friedman"]["exact_p"], 1.0 / 18);
  EXPECT_EQ(ranking["comparisons"][1]["opponent"], "low");
  EXPECT_DOUBLE_EQ(ranking["comparisons"][1]["holm_p"], 3 * ranking["comparisons"][1]["p"].get<double>());
  EXPECT_THAT(report({"--table", "ranks"}), HasSubstr("\"high\",1,"));
  EXPECT_THAT(report({"--format", "html"}), HasSubstr("CD = 1.91"));
}

TEST_F(Paper, RanksNothingInOneGame) {
  EXPECT_TRUE(play("games = 'tic_tac_toe'\nagents = ['random', 'random']\nmatches = 2")["ranking"].is_null());
  EXPECT_EQ(report({"--table", "ranks"}), "agent,mean_rank,build\n");
  EXPECT_THAT(report(), Not(HasSubstr("Friedman")));
}

TEST_F(Paper, ShowsStrengthAgainstBudget) {
  const Json result = play(R"(games = 'connect_four'
      agents = [{ agent = 'mcts:lanes=1', name = 'uct', iterations = [128, 2] }, 'mcts:lanes=1', 'random']
      iterations = 16
      matches = 12)");
  ASSERT_EQ(result["budgets"].size(), 3);
  EXPECT_EQ(result["budgets"][1]["agent"], "mcts:lanes=1");
  EXPECT_EQ(result["budgets"][1]["budget"], 16);
  ASSERT_EQ(result["scaling"].size(), 1);
  const Json& scaling = result["scaling"][0];
  EXPECT_EQ(scaling["series"], "uct");
  EXPECT_NEAR(scaling["elo_per_doubling"],
              (result["agents"][0]["elo"].get<double>() - result["agents"][1]["elo"].get<double>()) / 6,
              1e-6);
  EXPECT_GT(scaling["elo_per_doubling_interval"][0], 0);
}

TEST_F(Paper, WritesAFileForEachExhibitAndReplacesOnlyItsOwn) {
  play_awkward_names();
  const Json files = Json::parse(report({"--paper", folder.path("paper"), "--json"}))["files"];
  for (const char* const name : {"all.tex", "ranks.tex", "rank-diagram.svg", "standings-a-b-c.tex",
                                 "strength-by-iterations-all-games.tex"})
    EXPECT_THAT(files, testing::Contains(folder.path("paper/") + name));
  EXPECT_THAT(folder.read("paper/rank-diagram.tex"),
              testing::AllOf(HasSubstr(R"(R\&D\_\#1\%)"), HasSubstr("\\label{fig:rank-diagram}")));
  EXPECT_THAT(folder.read("paper/rank-diagram.svg"), HasSubstr("R&amp;D_#1%"));
  report({"--paper", folder.path("paper")});

  folder.write("paper/games.tex", "My own section");
  EXPECT_THAT(run({"report", folder.path("cup.db"), "--paper", folder.path("paper")}).err,
              HasSubstr("which Ludex did not write"));
  EXPECT_EQ(folder.read("paper/games.tex"), "My own section");
}

TEST_F(Paper, SplitsManyScoresIntoBlocksAndNamesTheUnsetOptions) {
  play(R"(games = ['tic_tac_toe', 'connect_four']
      agents = [{ agent = 'mcts', iterations = [1, 2, 3] }, { agent = 'flat', iterations = [1, 2, 3] }]
      matches = 2)");
  report({"--paper", folder.path("paper")});
  EXPECT_THAT(folder.read("paper/scores-by-game.tex"),
              testing::ContainsRegex("[{]lrrr[}].*continued.*[{]lrrr[}]"));
  EXPECT_THAT(folder.read("paper/agents.tex"), testing::ContainsRegex("& unset .*[ ]c[ ]"));
  EXPECT_THAT(report(), testing::ContainsRegex("options +unset"));
}

TEST_F(Paper, GoesThroughLatexUnedited) {
  const auto in_folder = [&](const std::string& command) {
    const std::string line = fmt::format("cd '{}' && {} >log.txt 2>&1", folder.path(""), command);
    return std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  };
  if (in_folder("kpsewhich tikz.sty && kpsewhich booktabs.sty") != 0)
    GTEST_SKIP() << "there is no LaTeX with tikz and booktabs";
  play_awkward_names();
  report({"--paper", folder.path("")});
  report({"--output", folder.path("cup.tex")});
  folder.write(
      "plain.tex",
      R"(\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{cup}\end{document})");
  for (const std::string name : {"all", "plain"}) {
    EXPECT_EQ(in_folder("pdflatex -interaction=nonstopmode -halt-on-error " + name), 0)
        << folder.read("log.txt");
    EXPECT_THAT(folder.read("log.txt"), Not(HasSubstr("too large")));
  }
}

}  // namespace
}  // namespace ludex::test
