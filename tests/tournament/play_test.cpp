#include <csignal>
#include <thread>

#include "search/agent_spec.h"
#include "tests/tournament/lab.h"
#include "tournament/run/jobs.h"

namespace ludex::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using Tournament = Lab;

// It plays its first legal move, and misbehaves in about one match of three.
class Unreliable final : public Agent {
 public:
  Unreliable(std::string fault, std::uint64_t seed) : fault_(seed % 3 == 0 ? std::move(fault) : "none") {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    if (fault_ == "crash") std::raise(SIGKILL);
    if (fault_ == "timeout") std::this_thread::sleep_for(std::chrono::hours(1));
    if (fault_ == "error") throw std::bad_alloc();
    return fault_ == "illegal" ? integer_term(7) : turn.legal_moves.front();
  }

 private:
  std::string fault_;
};

void register_unreliable() {
  register_agent_kind(
      {"unreliable",
       "fails on purpose",
       "tests",
       {AgentOption::choice("fault", {"none", "crash", "timeout", "error", "illegal"}, "how")},
       [](const Seat& seat, const OptionValues& options) {
         return std::make_unique<Unreliable>(options.text("fault"), seat.seed);
       }});
}

std::string small() {
  return "games = ['tic_tac_toe', { game = 'pig', set = { target = 10 } }]\niterations = 20\n";
}

TEST_F(Tournament, GivesTheSameMatchesHoweverTheWorkIsSpreadOrTheFileOrdered) {
  const Json result = play(small() + "agents = ['mcts', 'flat', 'random']\nmatches = 10", {"--jobs", "1"});
  EXPECT_EQ(result["matches"], 60);
  for (const Json& agent : result["agents"])
    EXPECT_EQ(agent["wins"].get<int>() + agent["draws"].get<int>() + agent["losses"].get<int>(), 40);
  play(small() + "agents = ['random', 'mcts', 'flat']\nmatches = 10",
       {"--jobs", "3", "--db", folder.path("other.db")});
  EXPECT_EQ(everything("other.db"), everything());
  play(small() + "agents = ['mcts', 'flat', 'random']\nmatches = 10", {"--seed", "2"});
  EXPECT_NE(everything("other.db"), everything());
}

TEST_F(Tournament, ExtendsWithoutPlayingAnythingTwice) {
  EXPECT_EQ(play(small() + "agents = ['flat', 'random']\nmatches = 3")["played"], 6);
  const std::string larger = small() + "agents = ['mcts', 'flat', 'random']\nmatches = 6";
  EXPECT_EQ(play(larger)["played"], 30);
  EXPECT_EQ(play(larger)["played"], 0);
  play(larger, {"--db", folder.path("fresh.db")});
  EXPECT_EQ(everything("fresh.db"), everything());
}

TEST_F(Tournament, SetsAsideTheMatchesOfChangedRulesAndAgents) {
  const auto spec = [](const std::string& c) {
    return "games = 'game.kif'\nmatches = 4\niterations = 9\nagents = ['flat', 'random', {name='m', "
           "agent='mcts:c=" +
           c + "'}]";
  };
  folder.write("game.kif", naming_game(2));
  play(spec("1"));
  folder.write("game.kif", "; only a comment\n" + naming_game(2));
  EXPECT_EQ(play(spec("1.0"))["played"], 0);

  Json result = play(spec("2"));
  EXPECT_THAT(last.err, HasSubstr("the agent m has changed (c: 1 -> 2)"));
  EXPECT_EQ(result["played"], 8);
  EXPECT_EQ(result["matches"], 12);
  EXPECT_EQ(result["set_aside"], 8);

  folder.write("game.kif", naming_game(2) + " (number 70)");
  EXPECT_EQ(play(spec("2"))["played"], 12);
  EXPECT_THAT(last.err, HasSubstr("the game game has changed (rules: "));
  folder.write("game.kif", naming_game(2));
  EXPECT_EQ(play(spec("1"))["played"], 0);
}

TEST_F(Tournament, SharesDealsAndOpeningsWithinARoundOnly) {
  play(
      "games = [{ game = 'connect_four', opening = 4 }, 'kuhn_poker']\nagents = ['random', "
      "'random']\nmatches = 40");
  const auto starts = [&](const std::string& game, std::size_t steps) {
    std::vector<std::string> moves = query(
        "SELECT DISTINCT number || ' ' || moves FROM results WHERE game = '" + game + "' ORDER BY number");
    for (std::string& text : moves) {
      std::size_t end = text.find("\n(");
      const std::size_t start = end;
      for (std::size_t step = 0; step < steps; ++step) end = text.find('\n', end + 1);
      text = text.substr(start, end - start);
    }
    return moves;
  };
  for (const auto& moves : {starts("connect_four", 4), starts("kuhn_poker", 1)}) {
    ASSERT_EQ(moves.size(), 40);
    for (std::size_t match = 0; match < moves.size(); match += 2) EXPECT_EQ(moves[match], moves[match + 1]);
    EXPECT_GT(std::set(moves.begin(), moves.end()).size(), 2);
  }
  const std::vector<std::string> longer = starts("connect_four", 7);
  EXPECT_GT(std::set(longer.begin(), longer.end()).size(), 30);
}

TEST_F(Tournament, SeatsEveryAgentEverywhereAndInEveryOrder) {
  folder.write("four.kif", naming_game(4));
  play("games = 'four.kif'\nagents = ['random', 'random', 'random', 'random']\nmatches = 24");
  EXPECT_THAT(query("SELECT count(*) FROM results GROUP BY role, agent"),
              testing::AllOf(testing::SizeIs(16), Each("6")));
  EXPECT_THAT(query("SELECT count(DISTINCT seating) FROM (SELECT group_concat(agent) AS seating FROM seats "
                    "GROUP BY number)"),
              ElementsAre("24"));
}

TEST_F(Tournament, DrawsDecksFromItsPoolAndStoresMovesThatReplay) {
  const std::string rules = folder.write("decks.gdl", R"(role(north) role(south) card(ace) card(two)
      setup deck(role, card) : 0..3
      var over
      legal(show)
      show :: over
      terminal :- over
      goal(P) = 30 * deck(P, ace))");
  folder.write("weak.txt", "1 ace\n2 two");
  folder.write("strong.txt", "3 Ace");
  const std::string spec =
      "agents = 'random'\nmatches = 40\ngames = [{ game = 'decks.gdl', pool = ['weak.txt', 'strong.txt'], "
      "setup = { south = 'weak.txt' } }]";
  play(spec);
  EXPECT_THAT(query("SELECT DISTINCT role || goal FROM results ORDER BY 1"),
              ElementsAre("north30", "north90", "south30"));
  const std::string moves =
      folder.write("one.moves", query("SELECT moves FROM results WHERE goal = 90").at(0));
  EXPECT_EQ(run({"replay", rules, moves, "--json", "--setup", "north=" + folder.path("weak.txt"), "--setup",
                 "south=" + folder.path("weak.txt")})
                .json_lines()
                .back()["goals"]["north"],
            90);
  folder.write("strong.txt", "2 ace");
  EXPECT_EQ(play(spec)["played"], 40);
}

TEST_F(Tournament, ChargesAFailingAgentOneMatchEachTime) {
  register_unreliable();
  for (const std::string fault : {"crash", "timeout", "error", "illegal"}) {
    const std::string spec =
        "games = 'tic_tac_toe'\nmatches = 8\niterations = 1\n"
        "agents = [{ name = 'shaky', agent = 'unreliable:fault=" +
        fault + "' }, 'random']\n" + (fault == "timeout" ? "timeout = '300ms'" : "");
    const Json result = play(spec, {"--jobs", "4"});
    const int forfeits = result["agents"][0]["forfeits"];
    EXPECT_EQ(result["matches"], 8);
    EXPECT_TRUE(forfeits > 0 && forfeits < 8) << fault << forfeits;
    EXPECT_EQ(result["failures"][0]["status"], fault);
    EXPECT_EQ(result["failures"][0]["matches"], forfeits);
    EXPECT_THAT(query("SELECT DISTINCT agent || goal FROM results WHERE status <> 'played' ORDER BY 1"),
                ElementsAre("random100", "shaky0"));
    EXPECT_THAT(last.err, HasSubstr("shaky forfeits a match of tic_tac_toe"));
    EXPECT_EQ(play(spec)["played"], 0);
    EXPECT_EQ(play(spec, {"--retry-failed", "--jobs", "4"})["played"], forfeits);
  }
}

TEST_F(Tournament, VoidsTheRoundsInWhichTheRulesFail) {
  folder.write("gap.kif", naming_game(2) + " (number 101)");
  const Outcome outcome = attempt("games = 'gap.kif'\nagents = ['random', 'random']\nmatches = 40");
  EXPECT_EQ(outcome.status, 1);
  const Json result = outcome.json();
  EXPECT_EQ(result["failures"][0]["status"], "rule_fault");
  const Json& agent = result["agents"][0];
  EXPECT_THAT(query("SELECT 2 * count(*) FROM (SELECT 1 FROM matches GROUP BY number / 2 HAVING max(status) "
                    "= 'played')"),
              ElementsAre(std::to_string(agent["wins"].get<int>() + agent["draws"].get<int>() +
                                         agent["losses"].get<int>())));
}

TEST_F(Tournament, StopsAtTheSameRoundOfASequentialTestWithAnyNumberOfJobs) {
  const std::string spec = "games = 'tic_tac_toe'\niterations = 50\nmatches = 100000\nsprt = { elo1 = 50 }\n";
  const Json one = play(spec + "agents = ['flat', 'random']", {"--jobs", "1"});
  EXPECT_EQ(one["tests"][0]["verdict"], "H1");
  EXPECT_EQ(one["matches"], 2 * one["tests"][0]["rounds"].get<int>());
  EXPECT_LT(one["matches"], 200);
  EXPECT_EQ(one["missing"], 0);
  EXPECT_EQ(play(spec + "agents = ['flat', 'random']")["played"], 0);
  const Json four =
      play(spec + "agents = ['flat', 'random']", {"--jobs", "4", "--db", folder.path("four.db")});
  EXPECT_EQ(four["tests"], one["tests"]);
  EXPECT_EQ(four["pairs"], one["pairs"]);
  EXPECT_EQ(play(spec + "agents = ['random', 'flat']")["tests"][0]["verdict"], "H0");
}

TEST_F(Tournament, GivesAnAgentItsOwnBudget) {
  const Json result = play(
      "games = 'tic_tac_toe'\nmatches = 2\niterations = 1000\n"
      "agents = ['flat', { agent = 'flat', iterations = 100000 }]");
  EXPECT_GT(result["agents"][1]["playouts_per_move"],
            20 * result["agents"][0]["playouts_per_move"].get<double>());
}

TEST(TournamentJobs, NeverPutTwoTimedMatchesOnOneCore) {
  using tournament::share_out;
  const process::Cores four{"a", {0, 1, 2, 3}, 4};
  EXPECT_THAT(share_out({four}, {}).of_rank, ElementsAre(4));
  EXPECT_THAT(share_out({four}, {9, 1, false}).of_rank, ElementsAre(9));
  EXPECT_THAT(share_out({four}, {9, 2, true}).of_rank, ElementsAre(2));
  EXPECT_THAT(share_out({{"a", {0, 1, 2, 3}, 2}}, {9, 1, true}).of_rank, ElementsAre(2));
  EXPECT_THAT(share_out({four, four, four, {"b", {0, 1, 2, 3}, 4}}, {{}, 2, true}).of_rank,
              ElementsAre(1, 1, 0, 2));
  EXPECT_THAT(share_out({{"a", {0}, 1}, {"a", {1}, 1}, {"a", {0}, 1}}, {{}, 1, true}).of_rank,
              ElementsAre(1, 1, 0));
  EXPECT_THROW(share_out({four}, {{}, 5, true}), InputError);
}

}  // namespace
}  // namespace ludex::test
