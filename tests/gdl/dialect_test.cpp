#include <gmock/gmock.h>

#include "gdl/load.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Chance hides a pea under a cup, and then the seeker lifts one.
constexpr const char* cups = R"((role seeker) (role random) (cup left) (cup right) (init hiding)
(<= (legal random (hide ?c)) (true hiding) (cup ?c)) (<= (legal random wait) (not (true hiding)))
(<= (legal seeker wait) (true hiding)) (<= (legal seeker (lift ?c)) (true (pea ?p)) (cup ?c))
(<= (next (pea ?c)) (does random (hide ?c)))
(<= (next found) (does seeker (lift ?c)) (true (pea ?c))) (<= (next over) (does seeker (lift ?c)))
(<= terminal (true over))
(<= (goal seeker 100) (true found)) (<= (goal seeker 0) (not (true found))) (goal random 7)
)";

constexpr const char* every_move_is_seen = "(<= (sees ?p (made ?r ?m)) (does ?r ?m) (role ?p))";

class Dialect : public testing::Test {
 protected:
  static std::shared_ptr<gdl::Program> load_with(const std::string& rules, const std::string& random = "") {
    gdl::LoadOptions options;
    if (!random.empty()) options.parameters["random"] = random;
    return gdl::load_rules(gdl::Source("rules", rules), options);
  }

  static int wins_in_40(const std::string& game, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"match", game, "ismcts", "--games", "40", "--iterations", "50",
                                         "--seed", "1", "--engine", "relational", "--json"});
    return static_cast<int>(run(arguments).json()["agents"][0]["mean_goal"].get<double>() * 40 / 100);
  }

  TemporaryFolder folder;
  std::string game = folder.write("cups.kif", cups);
};

TEST_F(Dialect, WithRandomAndNoSeesNothingIsSeen) {
  EXPECT_NEAR(wins_in_40(game), 20, 10);
  EXPECT_EQ(wins_in_40(game, {"--set", "random=open"}), 40);
}

TEST_F(Dialect, TheSameHoldsOfStandardGdlInInfix) {
  const std::string rules =
      "role(me) role(random) legal(R, wait) :- role(R)  next(over) :- does(me, wait)  "
      "terminal :- true(over)  goal(me, 100)";
  EXPECT_TRUE(load_with(rules)->hidden_information);
  EXPECT_FALSE(load_with(rules, "open")->hidden_information);
}

TEST_F(Dialect, RandomMayBeAnOrdinaryRole) {
  const auto program = load_with(cups, "Player");
  EXPECT_EQ(program->chance, no_term);
  EXPECT_FALSE(program->hidden_information);
  const Outcome outcome =
      run({"match", game, "mcts", "mcts", "--set", "random=player", "--iterations", "50", "--json"});
  EXPECT_EQ(outcome.json()["agents"].size(), 2U);
}

TEST_F(Dialect, CheckPointsToTheSwitchUntilItIsSet) {
  EXPECT_THAT(run({"check", game, "--matches", "0"}).out,
              AllOf(HasSubstr("cups.kif:1:15: warning"), HasSubstr("--set random=open")));
  EXPECT_THAT(run({"check", game, "--matches", "0", "--set", "random=hidden"}).out, HasSubstr("0 warnings"));
}

TEST_F(Dialect, TheSwitchIsRefusedWhereItMeansNothing) {
  EXPECT_THAT(run({"perft", game, "1", "--set", "random=yes"}).err, HasSubstr("one of hidden, open, player"));
  EXPECT_THAT(run({"perft", game, "1", "--set", "size=3"}).err, HasSubstr("size cannot be set"));
  EXPECT_THAT(run({"perft", "pig", "1", "--set", "random=hidden"}).err, HasSubstr("own rules say"));
  EXPECT_THAT([] { load_with("(role a) (legal a b) (goal a 0) terminal", "open"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("no role of that name")));
}

TEST_F(Dialect, AnAuthorMayHaveAParameterOfThatName) {
  const auto program = load_with(
      "param random = 1  role(a)  var n : 0..9 = random  legal(go)  go :: n := 0  "
      "terminal :- n = 0  goal(a, 100)",
      "4");
  EXPECT_EQ(program->parameters.at("random"), "4");
}

TEST_F(Dialect, ATournamentFileSetsIt) {
  const std::string file = folder.write("cups.toml", R"(agents = ["mcts"]
iterations = 10
[[games]]
game = "cups.kif"
set = { random = "open" })");
  const Outcome outcome = run({"tournament", file, "--dry-run"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Dialect, OnlyARuleThatShowsEveryMoveToAllOpensAGame) {
  EXPECT_FALSE(load_with(std::string(cups) + every_move_is_seen)->hidden_information);
  for (const char* partial : {"(<= (sees ?p (made ?p ?m)) (does ?p ?m) (role ?p))",
                              "(<= (sees ?p (made seeker ?m)) (does seeker ?m) (role ?p))",
                              "(<= (sees ?p (made ?r ?m)) (does ?r ?m) (cup ?p))",
                              "(<= (sees ?p (made ?r ?m)) (does ?r ?m) (role ?p) (true over))"})
    EXPECT_TRUE(load_with(std::string(cups) + partial)->hidden_information) << partial;
  const Outcome replayed = run({"replay", folder.write("seen.kif", std::string(cups) + every_move_is_seen),
                                folder.write("moves", "(wait (hide left))"), "--json"});
  EXPECT_EQ(replayed.json_lines().front()["sees"]["seeker"],
            Json({"(made random (hide left))", "(made seeker wait)"}));
}

TEST_F(Dialect, AnExportKeepsWhatIsSeen) {
  const std::string open = run({"export", game, "--set", "random=open"}).out;
  EXPECT_THAT(open, HasSubstr("(<= (sees ?role (did ?mover ?move)) (role ?role) (does ?mover ?move))"));
  EXPECT_FALSE(load_with(open)->hidden_information);
  EXPECT_FALSE(load_with(run({"export", folder.write("open.kif", open)}).out)->hidden_information);
  EXPECT_FALSE(load_with(run({"export", "pig", "--set", "target=10"}).out)->hidden_information);
  EXPECT_TRUE(load_with(run({"export", game}).out)->hidden_information);

  const auto plain = load_with(run({"export", game, "--set", "random=player"}).out);
  EXPECT_EQ(plain->chance, no_term);
  EXPECT_EQ(plain->terms->text(plain->roles[1]), "random_2");
}

TEST_F(Dialect, AnExportRenamesConstantsThatValidatorsRefuse) {
  const std::string rules = R"((role me) (word or) (word not) (word distinct) (word and) (word (_ a))
(<= (legal me (say ?w)) (word ?w)) (<= (next over) (does me (say or))) (<= terminal (true over)) (goal me 9))";
  const Json exported = run({"export", folder.write("words.kif", rules), "--json"}).json();
  std::map<std::string, std::string> renamed;
  for (const Json& change : exported["renamed"]) renamed[change["from"]] = change["to"];
  EXPECT_EQ(renamed, (std::map<std::string, std::string>{
                         {"or", "or_2"}, {"not", "not_2"}, {"distinct", "distinct_2"}, {"_", "__2"}}));
  EXPECT_THAT(exported["kif"].get<std::string>(), AllOf(HasSubstr("(say or_2)"), Not(HasSubstr(" or)"))));
}

TEST_F(Dialect, Gdl3IsRefusedByName) {
  for (const char* rule : {"(<= terminal (knows seeker (pea left)))", "(<= terminal (not (knows lost)))"}) {
    const Outcome outcome = run({"match", folder.write("knows.kif", std::string(cups) + rule), "random"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("knows.kif:8:"), HasSubstr("GDL-III")));
  }
}

TEST_F(Dialect, KnowsIsOrdinaryIfItHasRulesOrPlayNeverAsks) {
  EXPECT_NO_THROW(load_with(std::string(cups) + "(knows seeker left) (<= terminal (knows seeker right))"));
  EXPECT_NO_THROW(load_with(std::string(cups) + "(<= wise (knows seeker (pea left)))"));
}

}  // namespace
}  // namespace ludex::test
