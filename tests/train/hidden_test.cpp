#include <gmock/gmock.h>

#include "match/history.h"
#include "search/net/network_file.h"
#include "tests/app/analysis.h"
#include "tests/support/files.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

// The teller draws a card, and is paid for saying whether it is high. The guesser hears only that, and is
// paid for naming the card.
constexpr std::string_view telling = R"(
  role(teller)  role(guesser)
  rank(1..4)
  var card : rank
  var said : {low, high}
  var guessed : rank
  phase drawing by random {
    legal(draw(R)) :- rank(R)
    draw(R) :: card := R & goto(saying)
  }
  hide draw(_)
  show draw(_) to teller
  phase saying by teller {
    legal(say({low, high}))
    say(Word) :: said := Word & goto(guessing)
  }
  phase guessing by guesser {
    legal(guess(R)) :- rank(R)
    guess(R) :: guessed := R
  }
  truthful :- card <= 2 & said = low | card > 2 & said = high
  terminal :- guessed(_)
  goal(teller, 100) :- truthful
  goal(teller, 0) :- ~truthful
  goal(guesser, 100) :- guessed = card & card != 4
  goal(guesser, 60) :- guessed = card & card = 4
  goal(guesser, 0) :- guessed != card
)";

class HiddenNetwork : public testing::Test {
 protected:
  // Returns the network's file.
  std::string train(const std::string& game, const std::string& games) {
    const std::string file = folder.path("trained.safetensors");
    const Outcome outcome =
        run({"train", game, "--games", games, "--threads", "1", "--seed", "1", "--output", file});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return file;
  }

  TemporaryFolder folder;
};

std::vector<std::string> secrets_of(const net::Interface& interface, bool are_secret) {
  std::vector<std::string> names;
  for (std::size_t row = 0; row < interface.inputs.names.size(); ++row) {
    if ((interface.secret_inputs[row] != 0) == are_secret) names.push_back(interface.inputs.names[row]);
  }
  return names;
}

TEST_F(HiddenNetwork, FindsWhatEachSeatCannotKnow) {
  const Player kuhn = bundled("kuhn_poker");
  const net::Interface interface = Untrained(kuhn).network.interface;
  EXPECT_THAT(secrets_of(interface, true), testing::IsSupersetOf({"(card second 3)@0", "(card first 3)@1"}));
  EXPECT_THAT(secrets_of(interface, false),
              testing::IsSupersetOf({"(card first 3)@0", "(card second 3)@1", "(stake first 2)@1"}));
}

TEST_F(HiddenNetwork, ThePolicyIsBlindToSecretsAndTheValuesAreNot) {
  const Player kuhn = bundled("kuhn_poker");
  const std::string bytes = net::bytes_of(Untrained(kuhn).trained(4000));
  net::NetworkEvaluator evaluator(*kuhn.game, net::model_for(*kuhn.game, folder.write("net", bytes)));
  const std::vector<Move> moves = kuhn.parse("call fold");
  const auto judge = [&](const std::string& other_card) {
    const gdl::Source steps("", "((deal first 2)) ((deal second " + other_card + ")) (check) (bet)");
    const State state = MatchHistory(*kuhn.game, steps, {}).last();
    std::pair<std::vector<float>, std::vector<double>> found;
    evaluator.find_logits(std::array{eval::Decision{state.view(), 0, moves, {}}}, found.first);
    evaluator.evaluate(std::array{&state}, found.second);
    return found;
  };
  EXPECT_EQ(judge("1").first, judge("3").first);
  EXPECT_GT(judge("1").second[0], judge("3").second[0] + 15);
}

// A player who saw the coin would never play safe, so copying one would not learn this.
TEST_F(HiddenNetwork, LearnsTheMoveThatIsBestOnAverageAndNeverInHindsight) {
  const std::string rules = folder.write("wager.gdl", R"(
    role(player)
    var coin : {heads, tails}
    var pick : {heads, tails, safe}
    phase tossing by random {
      legal(toss({heads, tails}))
      toss(Side) :: coin := Side & goto(betting)
    }
    hide toss(_)
    phase betting by player {
      legal(bet({heads, tails, safe}))
      bet(Side) :: pick := Side
    }
    terminal :- pick(_)
    goal(player, 100) :- pick = coin
    goal(player, 65) :- pick = safe
    goal(player, 0) :- pick != coin & pick != safe)");
  const Json found = analysis_after(rules, "((toss heads))", "policy:net=" + train(rules, "8000"));
  EXPECT_EQ(found["move"], "(bet safe)");
  EXPECT_NEAR(found["value"].get<double>(), 65, 3);
}

TEST_F(HiddenNetwork, AgentsDecideAlikeWhateverIsHiddenFromThem) {
  const std::string net = "net=" + train("kuhn_poker", "4000");
  for (const std::string& agent :
       {"policy:" + net, "rollouts:" + net, "rollouts:exact=0," + net, "ismcts:select=puct," + net,
        "ismcts:exact=0,opponents=search,trust=0.5," + net}) {
    const Json against_low =
        analysis_after("kuhn_poker", "((deal first 2)) ((deal second 1)) (check) (bet)", agent);
    EXPECT_TRUE(against_low.contains("move"));
    EXPECT_EQ(against_low,
              analysis_after("kuhn_poker", "((deal first 2)) ((deal second 3)) (check) (bet)", agent));
  }
}

TEST_F(HiddenNetwork, ReadsWhatAnotherChose) {
  const std::string rules = folder.write("telling.gdl", telling);
  const std::string net = train(rules, "6000");
  const std::string steps = "((draw 4)) ((say high))";
  const std::vector<std::string> beliefs = {"beliefs", rules,     folder.write("told.moves", steps),
                                            "--role",  "guesser", "--json"};
  EXPECT_NEAR(run(beliefs).json()["facts"]["(card 4)"].get<double>(), 0.25, 1e-6);
  std::vector<std::string> reading = beliefs;
  reading.insert(reading.end(), {"--net", net});
  const Json facts = run(reading).json()["facts"];
  EXPECT_NEAR(facts["(card 4)"].get<double>(), 0.49, 0.03);
  // A teller who lies is unlikely, not impossible.
  EXPECT_GT(facts["(card 1)"].get<double>(), 0.005);

  EXPECT_NEAR(analysis_after(rules, steps, "ismcts:net=" + net)["value"].get<double>(), 47, 7);
  EXPECT_LT(analysis_after(rules, steps, "ismcts:reading=0,net=" + net)["value"].get<double>(), 30);
  EXPECT_NEAR(analysis_after(rules, steps, "rollouts:net=" + net)["value"].get<double>(), 49, 5);
  EXPECT_LT(analysis_after(rules, steps, "rollouts:reading=0,net=" + net)["value"].get<double>(), 30);
  const Json unsearched = analysis_after(rules, steps, "policy:net=" + net);
  EXPECT_EQ(unsearched["move"], "(guess 3)");
}

TEST_F(HiddenNetwork, ReadingIsCalibratedOnThePolicysMatches) {
  const std::string net = train("leduc_poker", "10000");
  for (const std::string exact : {"256", "0"}) {
    const Json found = run({"beliefs", "leduc_poker", "--calibrate", "600", "--net", net, "--exact", exact,
                            "--worlds", "512", "--seed", "1", "--json"})
                           .json();
    EXPECT_LT(found["error"].get<double>(), 0.025);
    // With uniform opponents, no card would ever be this likely.
    EXPECT_GT(found["bins"].back()["probability"].get<double>(), 0.4);
  }
}

TEST_F(HiddenNetwork, TrainsOnTheGivenListsAndSkipsThoseThatEndTheGame) {
  const std::string rules = folder.write("bags.gdl", R"(
    role(a)  role(b)  kind(x)  kind(y)
    setup bag(role, kind) : 0..3
    require sum{bag(owner, K) : kind(K)} = 3
    var took : kind
    phase main by a {
      legal(take(K)) :- bag(a, K) > 0
      take(K) :: took := K
    }
    terminal :- took(_) | bag(a, x) = 3
    goal(a, 100) :- took = x
    goal(a, 0) :- ~took(x)
    goal(b, 50))");
  std::vector<std::string> command = {"train", rules, "--games", "300", "--output", folder.path("net")};
  EXPECT_THAT(run(command).err, HasSubstr("--setup"));
  const std::string list = folder.write("list.txt", "2 x\n1 y\n");
  command.insert(command.end(), {"--setup", "a=" + list, "--setup", "b=" + list});
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(HiddenNetwork, AutoRefusesSearchesOfTheTrueState) {
  EXPECT_THAT(run({"match", "kuhn_poker", "auto:use=negascout", "random"}).err, HasSubstr("this game hides"));
  EXPECT_THAT(run({"match", "kuhn_poker", "ismcts:select=puct", "random"}).err, HasSubstr("net=FILE"));
}

TEST(Ismcts, KeepsItsTreeFromMoveToMove) {
  const Player player(monty_hall);
  const auto visits_at_the_second_choice = [&](const std::string& spec) {
    const std::unique_ptr<Agent> agent = AgentSpec(spec).create({*player.game});
    agent->choose({player.parse("(choose 1) (choose 2) (choose 3)")}, {{}, 3000});
    agent->observe({player.parse("(choose 1)")[0]});
    agent->observe({player.parse("wait")[0], player.parse("(opened 3)")});
    EXPECT_EQ(player.text({agent->choose({player.parse("(choose 1) (choose 2)")}, {{}, 200})}), "(choose 2)");
    return agent->report().moves[0].visits + agent->report().moves[1].visits;
  };
  EXPECT_EQ(visits_at_the_second_choice("ismcts:reuse=0"), 200U);
  EXPECT_GT(visits_at_the_second_choice("ismcts"), 300U);
}

}  // namespace
}  // namespace ludex::test
