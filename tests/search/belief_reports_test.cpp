#include <gmock/gmock.h>

#include "search/belief/belief.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using belief::Reliability;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

// Chance writes a digit in each of `length` steps, unseen. Then the reader is shown the first, and may say
// it.
std::string secret_digits(std::size_t length) {
  return repeat("(digit #) ", 10) + repeat("(then # +) ", length + 2) + "(last " + std::to_string(length) +
         ")" + R"(
    (role reader) (role random) (init (time 0))
    (<= (legal random (write ?d)) (digit ?d))
    (legal reader wait)
    (<= (legal reader (say ?d)) (true (wrote 0 ?d)))
    (<= (next (wrote ?t ?d)) (true (time ?t)) (does random (write ?d)))
    (<= (next (wrote ?t ?d)) (true (wrote ?t ?d)))
    (<= (next (time ?u)) (true (time ?t)) (then ?t ?u))
    (<= (sees reader (first ?d)) (last ?t) (true (time ?t)) (true (wrote 0 ?d)))
    (<= terminal (last ?t) (then ?t ?u) (then ?u ?v) (true (time ?v)))
    (goal reader 0))";
}

// As the competition player uses a belief.
class ReportedSteps : public testing::TestWithParam<Runner> {
 protected:
  static void step(belief::Belief& belief, const Player& player, std::string_view move,
                   std::string_view percepts, Reliability reliability = Reliability::reported) {
    belief.observe({player.parse(move).front(), player.parse(percepts)}, reliability);
    EXPECT_TRUE(belief.catch_up({}));
  }

  static std::vector<std::string> states_of(const belief::Belief& belief, const Player& player) {
    std::vector<std::string> states;
    for (const belief::Particle& particle : distinct_states(belief.particles()))
      states.push_back(player.facts(particle.now->state));
    return states;
  }
};

TEST_P(ReportedSteps, FindsEveryStateOfASmallGame) {
  const Player player(hidden_coin, GetParam());
  belief::Belief belief({*player.game, 0, 1}, {128});
  step(belief, player, "wait", "matched matched");
  EXPECT_THAT(states_of(belief, player), UnorderedElementsAre("(coin heads)", "(coin tails)"));
  EXPECT_EQ(player.text(belief.legal_moves()), "(guess heads) (guess tails)");
  EXPECT_EQ(belief.steps_ignored(), 0U);
}

TEST_P(ReportedSteps, OffersOnlyMovesThatAreLegalInEveryState) {
  const Player player(secret_digits(3), GetParam());
  belief::Belief belief({*player.game, 0, 1}, {128});
  step(belief, player, "wait", "");
  EXPECT_EQ(states_of(belief, player).size(), 10U);
  EXPECT_EQ(player.text(belief.legal_moves()), "wait");
}

TEST_P(ReportedSteps, LearnsFromItsOwnMoveHavingBeenLegal) {
  const Player player(secret_digits(3), GetParam());
  belief::Belief belief({*player.game, 0, 1}, {128});
  step(belief, player, "wait", "");
  step(belief, player, "(say 4)", "");
  EXPECT_EQ(player.text(belief.legal_moves()), "(say 4) wait");
}

TEST_P(ReportedSteps, GoesFarBackWhenItsFewStatesDieOut) {
  constexpr std::size_t length = 12;
  const Player player(secret_digits(length), GetParam());
  for (const std::string digit : {"0", "3", "7"}) {
    belief::Belief belief({*player.game, 0, 1}, {4, 0});
    for (std::size_t count = 0; count < length; ++count) step(belief, player, "wait", "");
    EXPECT_LE(states_of(belief, player).size(), 4U);
    step(belief, player, "wait", "(first " + digit + ")");
    EXPECT_EQ(player.text(belief.legal_moves()), "(say " + digit + ") wait");
  }
}

TEST_P(ReportedSteps, TriesFirstTheMoveThatResemblesThePercepts) {
  const Player player(repeat("(card #) ", 10) + R"(
      (role holder) (role random) (legal holder wait) (goal holder 0) (<= terminal (true over))
      (<= (legal random (deal ?a ?b ?c)) (card ?a) (card ?b) (card ?c))
      (<= (sees holder (hand ?a ?b ?c)) (does random (deal ?a ?b ?c)))
      (<= (next (held ?a ?b ?c)) (does random (deal ?a ?b ?c))))",
                      GetParam());
  belief::Belief belief({*player.game, 0, 1}, {1, 0});
  belief.observe({player.parse("wait").front(), player.parse("(hand 7 2 5)")});
  EXPECT_TRUE(belief.catch_up({{}, 0}));
  EXPECT_THAT(states_of(belief, player), ElementsAre("(held 7 2 5)"));
}

TEST_P(ReportedSteps, StopsAtADeadlineAndGoesOnLater) {
  const Player player(secret_digits(1), GetParam());
  belief::Belief belief({*player.game, 0, 1}, {128});
  belief.observe({player.parse("wait").front(), player.parse("")});
  EXPECT_FALSE(belief.catch_up({Deadline::after(Seconds(-1))}));
  step(belief, player, "wait", "(first 2)");
  EXPECT_EQ(states_of(belief, player).size(), 10U);
}

TEST_P(ReportedSteps, IgnoresPerceptsThatNoHistoryGives) {
  const Player player(hidden_coin, GetParam());
  belief::Belief belief({*player.game, 0, 1}, {128});
  step(belief, player, "wait", "thunder");
  EXPECT_EQ(belief.steps_ignored(), 1U);
  EXPECT_EQ(states_of(belief, player).size(), 2U);
  // No match goes on after the guess.
  belief.observe({player.parse("(guess heads)").front()}, Reliability::reported);
  EXPECT_FALSE(belief.catch_up({}));
}

// The reader may peek at a digit in any step, and is told a step later what it saw.
constexpr std::string_view peeking = R"((role reader) (role random) (digit 1) (digit 2) (digit 3)
    (<= (legal random (write ?d)) (digit ?d)) (legal reader peek) (legal reader wait)
    (<= (legal reader (say ?d)) (true (told ?d)))
    (<= (next (peeked ?d)) (does reader peek) (does random (write ?d)))
    (<= (sees reader (was ?d)) (true (peeked ?d)))
    (<= (next (told ?d)) (or (true (peeked ?d)) (true (told ?d))))
    (<= (next over) (does reader (say ?d))) (<= terminal (true over)) (goal reader 0))";

TEST_P(ReportedSteps, MayBeLostOrHaveHadAnotherMove) {
  const Player player(peeking, GetParam());
  for (const auto& [move, reliability] :
       {std::pair("-", Reliability::lost), {"wait", Reliability::move_unconfirmed}}) {
    for (const std::size_t exact : {0, 256}) {
      belief::Belief belief({*player.game, 0, 1}, {32, exact});
      step(belief, player, "wait", "", Reliability::move_unconfirmed);
      step(belief, player, move, "", reliability);
      step(belief, player, "wait", "(was 2)", Reliability::move_unconfirmed);
      EXPECT_EQ(player.text(belief.legal_moves()), "peek (say 2) wait");
      EXPECT_EQ(belief.steps_ignored(), 0U);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ReportedSteps, testing::ValuesIn(both_engines()), name_of_runner);

}  // namespace
}  // namespace ludex::test
