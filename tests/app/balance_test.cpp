#include "authoring/balance/balance.h"

#include <gmock/gmock.h>

#include <cmath>

#include "authoring/balance/findings.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Each turn shows two cards, of which the player takes one. It then scores its worth and the throw of a die.
constexpr const char* draft_rules = R"(param dragon_worth = 9
role(north)  role(south)
rival(north) = south  rival(south) = north
worth({elf, imp, orc, owl, rat}) = 2
worth(dragon) = dragon_worth
name(dragon) = "Old Red"
kind(K) :- worth(K, _)
var turn : role = north
var round : 0..6 = 0
var shown(kind)
var score(role) : 0..60 = 0
phase showing by random {
  legal(show(K)) :- kind(K) & ~shown(K)
  show(K) :: shown(K)
  show(_) :: shown(_) ==> goto(taking)
}
phase taking by turn {
  legal(take(K)) :- shown(K)
  take(K) :: score(turn) += worth(K) & ~shown(_) & goto(throwing)
}
phase throwing by random {
  legal(die(1..6))
  die(N) :: score(turn) += N & turn := rival(turn) & round += 1 & goto(showing)
}
terminal :- round = 6
goal(P, 100) :- score(P) > score(rival(P))
goal(P, 50) :- score(P) = score(rival(P))
goal(P, 0) :- score(P) < score(rival(P))
)";

// The first player picks a die, and wins by throwing at most `faces` of ten with the good one, or 1 with the
// bad one. So with good play its share of the wins is faces / 10.
constexpr const char* duel_rules = R"(param faces : 2..9 = 7
role(first)  role(second)
var picked : {good, bad}
var winner : role
phase picking by first {
  legal(pick({good, bad}))
  pick(D) :: picked := D & goto(throwing)
}
phase throwing by random {
  legal(die(1..10))
  die(N) :: picked = good & N <= faces ==> winner := first
  die(N) :: picked = good & N > faces ==> winner := second
  die(1) :: picked = bad ==> winner := first
  die(N) :: picked = bad & N > 1 ==> winner := second
  die(N) :: N > 10 ==> picked := bad
}
terminal :- winner(_)
goal(P, 100) :- winner = P
goal(P, 0) :- role(P) & winner != P
)";

class BalanceCommand : public testing::Test {
 protected:
  Outcome attempt(const std::string& rules, std::vector<std::string> options) {
    const bool is_text = rules.find('(') != std::string::npos;
    options.insert(options.begin(),
                   {"balance", is_text ? folder.write("game.gdl", rules) : rules, "--seed", "2", "--json"});
    return run(options);
  }

  Json balance(const std::string& rules, const std::vector<std::string>& options) {
    const Outcome outcome = attempt(rules, options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }

  static Json row_of(const Json& rows, const std::string& key, const std::string& value) {
    const auto row = std::ranges::find(rows, Json(value), [&](const Json& each) { return each.at(key); });
    return row == rows.end() ? Json() : *row;
  }

  static std::vector<std::string> standing_out(const Json& cards) {
    std::vector<std::string> names;
    for (const Json& card : cards) {
      if (card["verdict"] == "stands out") names.push_back(card["card"]);
    }
    return names;
  }

  // These tests check some twenty intervals, so each is widened from 95% to about 99.9%.
  static void expect_within(const Json& object, const std::string& key, double truth) {
    const double value = object.at(key);
    const double bound = object.at(key + "_interval").at(truth < value ? 0 : 1);
    EXPECT_LE(std::abs(truth - value), 1.7 * std::abs(bound - value)) << key << " is " << value;
  }

  TemporaryFolder folder;
};

TEST_F(BalanceCommand, FindsACardThatIsTooStrongAndNoneOnceItIsMended) {
  const Json variants = balance(
      draft_rules, {"--games", "120", "--iterations", "32", "--vary", "dragon_worth=9,2"})["variants"];
  EXPECT_THAT(standing_out(variants[0]["cards"]), testing::ElementsAre("dragon"));
  EXPECT_THAT(variants[0]["findings"].dump(), HasSubstr("The card Old Red (dragon) stands out"));
  const Json dragon = row_of(variants[0]["cards"], "card", "dragon");
  EXPECT_GT(dragon["chosen"], 0.8);
  EXPECT_EQ(dragon["chosen_at_random"], 0.5);
  EXPECT_THAT(standing_out(variants[1]["cards"]), testing::IsEmpty());
  expect_within(row_of(variants[1]["cards"], "card", "dragon"), "effect", 0);
}

TEST_F(BalanceCommand, FindsAFirstPlayerAdvantageOfKnownSize) {
  const Json result = balance(duel_rules, {"--games", "1000", "--iterations", "64", "--vary", "faces=7,5",
                                           "--output", folder.path("duel.html")});
  EXPECT_EQ(result["seats"][0]["role"], "first");
  expect_within(result["seats"][0], "mean_goal", 70);
  expect_within(result["seats"][0], "advantage", 40);
  expect_within(result, "first_mover", 0.7);
  EXPECT_EQ(result["seats"][0]["verdict"], "favoured");
  // Against random play it wins 7 of 10 when it is first, and (3 + 9) / 2 when it is second.
  expect_within(result["skill"][0], "score", 0.65);
  // Random play wins 4 in 10, always on a throw that wins for the agent too.
  expect_within(result, "luck", (0.4 - 0.4 * 0.7) / std::sqrt(0.4 * 0.6 * 0.7 * 0.3));
  EXPECT_EQ(row_of(result["moves"], "move", "(pick good)")["played"], 1000);
  EXPECT_EQ(row_of(result["moves"], "move", "(pick bad)")["offered"], 1000);

  const Json& even = result["variants"][1];
  expect_within(even["seats"][0], "win_share", 0.5);
  EXPECT_THAT(even["findings"][0].get<std::string>(), HasSubstr("No seat is shown to be favoured"));
  EXPECT_THAT(folder.read("duel.html"), testing::AllOf(HasSubstr("With faces at 7, the game favours first."),
                                                       HasSubstr("<svg"), Not(HasSubstr("nan"))));
}

TEST_F(BalanceCommand, ListsTheRulesThatDoNotFire) {
  const Json rules = balance(duel_rules, {"--games", "300"})["rules"];
  ASSERT_EQ(rules.size(), 3);
  EXPECT_EQ(rules[1]["line"], 14);
  EXPECT_EQ(rules[1]["kind"], "weak_play_only");
  EXPECT_EQ(rules[2]["rule"], "die(N) :: N > 10 ==> picked := bad");
  EXPECT_EQ(rules[2]["kind"], "never_fired");
}

TEST_F(BalanceCommand, GivesTheKnownFiguresOfRandomTicTacToeInKifWhateverTheJobs) {
  const auto with_jobs = [&](const std::string& jobs) {
    return balance(ruleset("tic_tac_toe"), {"--agent", "random", "--games", "600", "--jobs", jobs});
  };
  const Json result = with_jobs("1");
  expect_within(result["seats"][0], "win_share", 0.5849 + 0.1270 / 2);
  expect_within(result, "draw_rate", 0.1270);
  expect_within(result, "mean_length", 7.626);
  expect_within(result["skill"][0], "score", 0.5);
  EXPECT_TRUE(result["luck"].is_null());
  double played = 0;
  for (const Json& move : result["moves"]) played += move["played"].get<double>();
  EXPECT_NEAR(played, 2 * 600 * result["mean_length"].get<double>(), 1e-6);
  EXPECT_EQ(row_of(result["moves"], "move", "(mark 2 2)")["verdict"], "stands out");
  EXPECT_EQ(with_jobs("3"), result);
}

// The points go 1:0, 1:2, 3:2 and 3:4, but the second player was always going to win.
TEST_F(BalanceCommand, TellsALeadInPointsFromALeadInChances) {
  const Json result = balance(R"(role(a)  role(b)
      var step : 0..4 = 0
      var score(role) : 0..4 = 0
      actor = a :- step mod 2 = 0
      actor = b :- step mod 2 = 1
      phase play by actor {
        legal(go(1..2))
        go(_) :: step += 1 & score(actor) := step + 1
      }
      terminal :- step = 4
      goal(a, 0)  goal(b, 100))",
                              {"--agent", "random", "--games", "5"});
  EXPECT_EQ(result["score_lead_changes"], 3);
  EXPECT_EQ(result["lead_changes"], 0);
  EXPECT_EQ(result["comeback_rate"], 0);
}

// Unless it finds the one way out of ten, the first player loses.
TEST_F(BalanceCommand, CountsAComeback) {
  const Json result = balance(R"(role(a)  role(b)
      var way : 0..9
      phase play by a {
        legal(go(0..9))
        go(N) :: way := N
      }
      terminal :- way(_)
      goal(a, 100) :- way = 0
      goal(a, 0) :- way > 0
      goal(b, 0) :- way = 0
      goal(b, 100) :- way > 0)",
                              {"--games", "5"});
  EXPECT_EQ(result["lead_changes"], 1);
  EXPECT_EQ(result["comeback_rate"], 1);
}

TEST_F(BalanceCommand, ValuesTheHiddenCardsThatChanceDeals) {
  const Json result = balance("kuhn_poker", {"--agent", "random", "--games", "300"});
  EXPECT_THAT(standing_out(result["dealt"]), testing::ElementsAre("3"));
  EXPECT_TRUE(result["score_lead_changes"].is_null());
}

TEST_F(BalanceCommand, TakesOneToManyPlayersWhoMoveAtOnceOrShareAGoal) {
  const std::string rules = R"(param players = 1
      param shared = 0
      role(p1)  role(p2) :- players > 1  role(p3) :- players > 2
      var said(role) : 0..2
      phase play by all {
        legal(say(0..2))
        say(N) :: said(mover) := N
      }
      terminal :- said(_, _)
      goal(P, 50 * said(P)) :- shared = 0 & role(P)
      goal(P, 50 * said(p1)) :- shared = 1 & role(P))";
  const Json variants = balance(rules, {"--agent", "random", "--games", "150", "--vary", "players=1..3",
                                        "--output", folder.path("all.html")})["variants"];
  EXPECT_TRUE(variants[0]["draw_rate"].is_null());
  expect_within(variants[0]["skill"][0], "mean_goal", 50);
  expect_within(row_of(variants[0]["moves"], "move", "(say 2)"), "effect", 75);
  ASSERT_EQ(variants[2]["seats"].size(), 3);
  expect_within(variants[2], "draw_rate", 1.0 / 9);
  expect_within(variants[2], "shared_win_rate", 1.0 / 3);
  EXPECT_THAT(folder.read("all.html"), Not(HasSubstr("nan")));

  const Json together = balance(rules, {"--games", "30", "--set", "players=2", "--set", "shared=1"});
  EXPECT_THAT(together["findings"][0].get<std::string>(), HasSubstr("always share their goal"));
  EXPECT_LT(together["skill"][0]["mean_goal"], together["seats"][0]["mean_goal"]);
}

TEST_F(BalanceCommand, KeepsNamesAsTextEvenAfterOneMatch) {
  balance(
      "(role <b>) (role a&b) (init s) (<= (legal ?r (go <i>)) (role ?r)) (<= (legal ?r stay) (role ?r)) (<= "
      "(next t) (true s))"
      "(<= terminal (true t)) (goal <b> 100) (goal a&b 0)",
      {"--games", "1", "--output", folder.path("page.html")});
  EXPECT_THAT(folder.read("page.html"), testing::AllOf(HasSubstr("&lt;b&gt;"), Not(HasSubstr("<b>")),
                                                       Not(HasSubstr("<i>")), Not(HasSubstr("nan"))));
}

TEST_F(BalanceCommand, LeavesOutAndSavesTheMatchesThatBreakOff) {
  std::string rules = duel_rules;
  rules.replace(rules.find("N > faces"), 9, "N > faces + 1");
  rules += "die(8) :: goto(stuck)  phase stuck by second { legal(wait) :- winner(_) }";
  const Outcome outcome =
      attempt(rules, {"--agent", "random", "--games", "100", "--record", folder.path("saved")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_GT(outcome.json()["broken"], 0);
  EXPECT_LT(outcome.json()["games"], 100);
  EXPECT_THAT(folder.read("saved/broken-0001.moves"), HasSubstr("(die 8)"));
}

TEST_F(BalanceCommand, StopsEarlyWithTheResultOfFewerMatches) {
  const Player player(ruleset("tic_tac_toe"));
  balance::BalancePlan plan{player.game, {},           {AgentSpec("random"), {}, 1}, {{}, {}, 1, {}}, 0, 1000,
                            1,           Seconds(1e-9)};
  const balance::Balance hurried = balance::measure(plan, {});
  EXPECT_TRUE(hurried.was_cut_short);
  plan.matches = hurried.matches;
  plan.patience.reset();
  const balance::Balance whole = balance::measure(plan, {});
  EXPECT_EQ(whole.matches, 20);
  EXPECT_EQ(whole.fairness.steps, hurried.fairness.steps);
  EXPECT_EQ(whole.skill.handicaps[0].score->value, hurried.skill.handicaps[0].score->value);
}

TEST_F(BalanceCommand, ThinksLessOnlyWhereTheFewestMatchesWouldNotFit) {
  const Player player(ruleset("tic_tac_toe"));
  balance::BalancePlan plan{player.game, {},          {AgentSpec("mcts"), {}, 1}, {{}, {}, 200, {}}, 0, 1000,
                            1,           Seconds(1e9)};
  EXPECT_EQ(balance::affordable_iterations(plan, {}), 200);
  plan.patience = Seconds(1e-9);
  EXPECT_EQ(balance::affordable_iterations(plan, {}), 25);
  plan.control.iterations = 25;
  plan.thinks_less = true;
  EXPECT_THAT(balance::cautions_of(balance::measure(plan, {})),
              testing::IsSupersetOf(
                  {HasSubstr("only 25 iterations"), HasSubstr("--games 20 --iterations 25 repeats")}));
}

TEST_F(BalanceCommand, RefusesBadOptionsBeforeItPlays) {
  EXPECT_THAT(attempt(duel_rules, {"--output", folder.path("game.gdl")}).err,
              HasSubstr("would overwrite the rules"));
  EXPECT_THAT(attempt(duel_rules, {"--output", folder.path("no/page.html")}).err,
              HasSubstr("a folder that exists"));
  EXPECT_THAT(attempt(duel_rules, {"--vary", "faces=7"}).err, HasSubstr("at least two values"));
  EXPECT_THAT(attempt(duel_rules, {"--vary", "faces=7,8", "--set", "faces=3"}).err,
              HasSubstr("either --set or --vary"));
  EXPECT_THAT(attempt(duel_rules, {"--vary", "faces=7,70"}).err, HasSubstr("70"));
  EXPECT_THAT(attempt(duel_rules, {"--vary", "face=7,8"}).err, HasSubstr("faces"));
  EXPECT_THAT(attempt("kuhn_poker", {"--agent", "mcts"}).err, HasSubstr("cannot play this game"));
}

}  // namespace
}  // namespace ludex::test
