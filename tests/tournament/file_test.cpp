#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TournamentFile : public Lab {
 protected:
  std::vector<std::string> pairings(const std::string& spec, std::vector<std::string> options = {}) {
    options.emplace_back("--dry-run");
    Json plan = play(spec, options);
    std::vector<std::string> lines;
    for (const Json& pairing : plan["pairings"]) lines.push_back(pairing["pairing"]);
    return lines;
  }
};

std::string noughts() { return "games = 'tic_tac_toe'\n"; }

TEST_F(TournamentFile, ReportsEachMistakeAtItsLineBeforeAnyMatch) {
  const std::string two = noughts() + "agents = ['mcts', 'random']\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {two + "matchs = 3", "3:1: error: a tournament has no key 'matchs'; did you mean"},
      {two + "matches = 0", "3:11: error: matches must be a whole number from 1"},
      {two + "matches = 2.5", "3:11: error: matches must be a whole number"},
      {two + "time = 100ms", "3:11: error: this is not TOML"},
      {two + "time = 'soon'", "3:8: error: time must be a time"},
      {two + "[[", "3:3: error: this is not TOML"},
      {two + "pairing = 'swiss'", "3:11: error: pairing must be one of round_robin, gauntlet, ladder"},
      {two + "challengers = ['flat']", "3:16: error: no agent of this tournament is named 'flat'"},
      {two + "sprt = { elo0 = 30, elo1 = 10 }", "3:1: error: elo1 (10) must be more than elo0 (30)"},
      {two + "version = 2\nnovelty = 1", "3:11: error: this file has format 2"},
      {two + "[settings.a]\n[settings.b]\nmatches = -1", "5:11: error: matches must be"},
      {noughts(), "1:1: error: a tournament needs a list such as agents"},
      {noughts() + "agents = []", "2:10: error: a tournament needs at least one agent"},
      {noughts() + "agents = ['random',\n  'mtcs']", "3:3: error: there is no agent 'mtcs'"},
      {noughts() + "[[agents]]\nagent = 'mcts'\nc = [1, -1]", "4:9: error: in mcts, c must be a number"},
      {noughts() + "[[agents]]\nagent = 'mcts'\nsea = 1", "4:1: error: mcts has no option 'sea'"},
      {noughts() + "agents = ['exec:./absent.py']", "2:11: error: there is no program"},
      {noughts() + "agents = 'mcts'\npairing = 'gauntlet'", "1:9: error: nobody would play tic_tac_toe"},
      {"agents = 'random'\ngames = ['chequers']", "2:10: error: there is no rule file or bundled ruleset"},
      {"agents = 'random'\ngames = [{ game = 'hex', set = { sise = 3 } }]", "2:19: error: "},
      {"games = 'kuhn_poker'\nagents = ['random', 'flat']", "2:21: error: in kuhn_poker, flat cannot play"},
  };
  for (const auto& [spec, message] : mistakes) {
    const Outcome outcome = attempt(spec);
    EXPECT_EQ(outcome.status, 1) << spec;
    EXPECT_THAT(outcome.err, HasSubstr("cup.toml:" + message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("cup.db")));
}

TEST_F(TournamentFile, BlamesOnlyTheBoundsThatItHas) {
  const auto errors = [&](const std::string& sprt) {
    return attempt(noughts() + "agents = ['mcts', 'random']\nsprt = " + sprt).err;
  };
  EXPECT_THAT(errors("{ elo0 = -1500, elo1 = -500 }"),
              testing::AllOf(HasSubstr("elo0 must be a number from"), testing::Not(HasSubstr("more than"))));
  EXPECT_THAT(errors("{ elo0 = 30, elo1 = 5000 }"), testing::Not(HasSubstr("more than")));
  EXPECT_THAT(errors("{ elo0 = 30 }"), HasSubstr("elo1 (20 by default) must be more than elo0 (30)"));
}

TEST_F(TournamentFile, ShowsTheErrorsOfRulesThatItNames) {
  folder.write("bad.kif", "(role a)\n(<= (legal a ?m) (true x))");
  const Outcome outcome = attempt("agents = 'random'\ngames = 'bad.kif'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cup.toml:2:9"));
  EXPECT_THAT(outcome.err, HasSubstr("bad.kif:2:"));
}

TEST_F(TournamentFile, TakesOrdinaryVariations) {
  EXPECT_THAT(
      pairings(
          "\xEF\xBB\xBFGames = [\"Tic-Tac-Toe\"]\r\nAGENTS = [\"MCTS\", \"flat\",]\r\nmatches = \"4\"\r\n"
          "start-clock = 0.5\r\npairing = \"Round Robin\"\r\n"),
      ElementsAre("MCTS v flat"));
  EXPECT_EQ(last.json()["planned"], 4);
}

TEST_F(TournamentFile, SpellsOutGrids) {
  EXPECT_THAT(pairings(noughts() + R"(pairing = 'gauntlet'
      agents = [{ agent = 'mcts', name = 'uct', c = [0.5, 1], solver = false, iterations = [10, 20] }, 'flat'])"),
              ElementsAre("uct (c=0.5, iterations=10) v flat", "uct (c=0.5, iterations=20) v flat",
                          "uct (c=1, iterations=10) v flat", "uct (c=1, iterations=20) v flat"));
  const Json plan =
      play("agents = 'random'\ngames = [{ game = 'hex', set = { size = [3, 4] } }]", {"--dry-run"});
  EXPECT_EQ(plan["pairings"][1]["game"], "hex (size=4)");
}

TEST_F(TournamentFile, PairsAgentsInEachWay) {
  const std::string three = "agents = ['random', 'flat', 'mcts']\n";
  EXPECT_THAT(pairings(noughts() + three), ElementsAre("random v flat", "random v mcts", "flat v mcts"));
  EXPECT_THAT(pairings(noughts() + three + "challengers = 'mcts'"),
              ElementsAre("mcts v random", "mcts v flat"));
  EXPECT_THAT(pairings(noughts() + three + "pairing = 'ladder'"),
              ElementsAre("flat v random", "mcts v flat"));
  EXPECT_THAT(pairings(noughts() + "agents = ['random', 'random']"), ElementsAre("random v random #2"));
  EXPECT_THAT(pairings(three + "games = [{ game = 'tic_tac_toe', agents = ['flat', 'mcts'] }]"),
              ElementsAre("flat v mcts"));
}

TEST_F(TournamentFile, FillsAnyNumberOfSeats) {
  folder.write("one.kif", naming_game(1));
  folder.write("three.kif", naming_game(3));
  const std::string two = "agents = ['random', 'flat']\n";
  EXPECT_THAT(pairings(two + "games = 'one.kif'"), ElementsAre("random", "flat"));
  EXPECT_THAT(pairings(two + "games = 'three.kif'"),
              ElementsAre("random v random v flat", "random v flat v flat"));
  EXPECT_THAT(last.err, HasSubstr("three has 3 seats, which 100 matches cannot share out evenly"));
  EXPECT_THAT(pairings(two + "games = 'three.kif'\npairing = 'gauntlet'"),
              ElementsAre("random v flat v flat"));
  EXPECT_THAT(attempt(two + "games = 'one.kif'\n[sprt]").err, HasSubstr("needs two agents in each match"));
}

TEST_F(TournamentFile, LetsASettingAndThenTheCommandLineOverrideIt) {
  const std::string spec = noughts() + R"(agents = ['random']
      time = '2s'
      [settings.quick]
      matches = 2
      [settings.full]
      iterations = 9)";
  const auto conditions = [&](std::vector<std::string> options) {
    options.emplace_back("--dry-run");
    const Json plan = play(spec, options);
    return plan["planned"].dump() + " " + plan["pairings"][0]["conditions"].get<std::string>();
  };
  EXPECT_THAT(conditions({}), HasSubstr("2 time=2s, opening"));
  EXPECT_THAT(conditions({"--setting", "full"}), HasSubstr("100 iterations=9, opening"));
  EXPECT_THAT(conditions({"--matches", "6", "--clock", "1min"}), HasSubstr("6 clock=60s, opening"));
  EXPECT_EQ(attempt(spec, {"--setting", "huge"}).status, 2);
  EXPECT_EQ(play(spec)["database"], folder.path("cup.quick.db"));
}

}  // namespace
}  // namespace ludex::test
