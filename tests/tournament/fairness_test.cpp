#include <fmt/format.h>

#include <thread>

#include "search/agent_spec.h"
#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using Fairness = Lab;

// It plays the legal move whose text is `move`, or else the first, after `pause` milliseconds.
class Stubborn final : public Agent {
 public:
  Stubborn(const Seat& seat, OptionValues options) : game_(seat.game), options_(std::move(options)) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    std::this_thread::sleep_for(std::chrono::milliseconds(options_.whole("pause")));
    for (const Move move : turn.legal_moves) {
      if (game_.terms().text(move) == options_.text("move")) return move;
    }
    return turn.legal_moves.front();
  }

 private:
  const Game& game_;
  OptionValues options_;
};

void register_stubborn() {
  register_agent_kind(
      {"stubborn",
       "always plays one move",
       "tests",
       {AgentOption::text("move", "none", "which"), AgentOption::whole("pause", 0, 0, 1000, "ms")},
       [](const Seat& seat, const OptionValues& options) {
         return std::make_unique<Stubborn>(seat, options);
       },
       false});
}

// Against a safe player, a bold one loses 1 chip three times in four, and otherwise wins 15.
constexpr const char* long_odds = R"(role(north) role(south) role(random)
  rival(north) = south  rival(south) = north
  var bold(role)
  var die : 1..4
  phase bet by all {
    legal(safe) legal(risk)
    risk :: bold(mover) & goto(roll)
    safe :: goto(roll)
  }
  phase roll by random {
    legal(show(N)) :- N in 1..4
    show(N) :: die := N
  }
  prize = 15 :- die = 4
  prize = -1 :- die < 4
  won(P) = prize :- bold(P)
  won(P) = 0 :- role(P) & ~bold(P)
  terminal :- die > 0
  score(P) = won(P) - won(rival(P))
  goal(P, 50 + 3 * score(P)))";

TEST_F(Fairness, RanksAGameOfStakesByTheStakesWon) {
  register_stubborn();
  folder.write("odds.gdl", long_odds);
  const std::string spec = R"(games = 'odds.gdl'
      agents = [{ name = 'bold', agent = 'stubborn:move=risk' }, { name = 'timid', agent = 'stubborn:move=safe' }]
      iterations = 1
      matches = 800
      )";
  const Json result = play(spec);
  const Json& bold = result["agents"][0];
  EXPECT_LT(bold["wins"], bold["losses"]);
  EXPECT_NEAR(bold["mean_score"], 3, 1);
  EXPECT_NEAR(bold["score"], 0.5 + 0.03 * bold["mean_score"].get<double>(), 1e-9);
  EXPECT_GT(bold["elo_interval"][0], result["agents"][1]["elo_interval"][1]);
  EXPECT_EQ(result["pairs"][0]["wins"], bold["wins"]);
  for (const char* const format : {"text", "csv", "latex", "html"}) {
    const std::string text = report({"--format", format});
    EXPECT_LT(text.find("bold"), text.find("timid")) << format;
  }
  EXPECT_EQ(play(spec + "sprt = { elo1 = 40 }")["tests"][0]["verdict"], "H1");
}

TEST_F(Fairness, LeavesAGameToPlayAfterEveryOpening) {
  const std::string agents = "\nagents = ['random', 'random']\nmatches = 40\n";
  play("games = [{ game = 'tron', opening = 8 }, { game = 'tic_tac_toe', opening = 7 }]" + agents);
  EXPECT_THAT(query("SELECT min(total) > 0 FROM (SELECT sum(moves) AS total FROM seats "
                    "GROUP BY pairing, number)"),
              ElementsAre("1"));
  EXPECT_THAT(query("SELECT count(DISTINCT moves) > 15 FROM results GROUP BY game"), ElementsAre("1", "1"));

  folder.write("two.kif", naming_game(2));
  const Outcome outcome = attempt("games = 'two.kif'\nopening = 1" + agents);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              HasSubstr("cup.toml:1:9: error: random moves hardly ever leave this game a choice"));
}

TEST_F(Fairness, GivesEveryPairingTheSameOpeningsAndDeals) {
  register_stubborn();
  // These agents all play alike, so their matches differ only by their starts.
  play(
      "games = ['connect_four', 'leduc_poker']\nagents = ['stubborn', 'stubborn', 'stubborn']\nmatches = 12\n"
      "iterations = 1\npairing = 'gauntlet'");
  const std::vector<std::string> starts =
      query("SELECT count(DISTINCT moves) FROM results GROUP BY game, number");
  EXPECT_THAT(starts, testing::AllOf(testing::SizeIs(24), Each("1")));
  EXPECT_THAT(query("SELECT count(DISTINCT moves) > 3 FROM results GROUP BY game"), ElementsAre("1", "1"));
}

TEST_F(Fairness, GivesAClockItsGraceOnlyOnce) {
  register_stubborn();
  write_program("slow.sh", R"sh(while IFS=$(printf '\t') read -r word state seconds iterations first rest; do
      case $word in start) echo ready;; go) sleep 0.1; echo "move $first";; esac; done)sh");
  // Each move is within the grace, but the four that the game needs are not.
  for (const std::string slow : {"exec:slow.sh", "stubborn:pause=100"}) {
    const Json result = play(
        "games = 'connect_four'\nmatches = 2\nopening = 0\niterations = 1\ntimeout = '250ms'\n"
        "agents = [{ agent = '" +
        slow + "', clock = '10ms' }, 'random']");
    EXPECT_EQ(result["agents"][0]["forfeits"], 2) << slow;
    EXPECT_EQ(result["failures"][0]["status"], "timeout");
  }
}

TEST_F(Fairness, NoticesRulesThatDifferOnlyInAHelperOrAParameter) {
  // The conditions of a count become a helper relation, which has no name of its own.
  const auto write_rules = [&](const std::string& lucky, const std::string& unlucky) {
    folder.write("luck.gdl", fmt::format(R"(param stake = 50
        role(north) role(south)
        var owner(1..2) : role
        legal(go)
        go :: owner(1) := north
        terminal :- owner(1, north)
        lucky(north) :- count{{owner(_, {})}} > 0
        lucky(south) :- count{{owner(_, {})}} > 0
        goal(P, 50 + stake) :- lucky(P)
        goal(P, 0) :- role(P) & ~lucky(P))",
                                         lucky, unlucky));
  };
  const auto spec = [](const std::string& set) {
    return "agents = 'random'\nmatches = 2\ngames = [{ game = 'luck.gdl', name = 'luck', set = {" + set +
           "} }]";
  };
  write_rules("north", "south");
  EXPECT_EQ(play(spec(""))["games"][0]["parameters"]["stake"], "50");
  write_rules("south", "north");
  EXPECT_EQ(play(spec(""))["games"][0]["roles"][1]["share"], 1);
  EXPECT_THAT(last.err, HasSubstr("the game luck has changed (rules: "));
  EXPECT_EQ(play(spec("stake = 9"))["played"], 2);
  EXPECT_THAT(last.err, HasSubstr("set.stake: 50 -> 9"));
  EXPECT_THAT(report(), HasSubstr("; stake=9\n"));
}

TEST_F(Fairness, NoticesTheFilesOfAnAgentWithinAnAgent) {
  register_agent_kind(
      {"reader",
       "names a file",
       "tests",
       {AgentOption::file("notes", "any"), AgentOption::text("agent", std::nullopt, "any")},
       [](const Seat& seat, const OptionValues&) { return AgentSpec("random").create(seat); }});
  const std::string spec =
      "games = 'tic_tac_toe'\nmatches = 2\nagents = 'reader:agent=(reader:notes=notes.txt)'";
  folder.write("notes.txt", "one");
  play(spec);
  folder.write("notes.txt", "two");
  EXPECT_EQ(play(spec)["played"], 2);
  EXPECT_THAT(last.err, HasSubstr("(agent.notes: "));
}

}  // namespace
}  // namespace ludex::test
