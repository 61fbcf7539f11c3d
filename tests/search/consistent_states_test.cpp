#include "search/belief/consistent_states.h"

#include <gmock/gmock.h>

#include "tests/support/games.h"

namespace ludex::test {
namespace {

using belief::ConsistentStates;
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

class CountingMachine final : public StateMachine {
 public:
  explicit CountingMachine(StateMachine& inner) : StateMachine(inner.game()), inner_(inner) {}

  void set_deadline(const Deadline& deadline) override { inner_.set_deadline(deadline); }
  void inspect_all(States states, std::vector<StateInfo>& positions) override {
    inner_.inspect_all(states, positions);
  }
  void advance_all(std::span<const Transition> transitions, Percepts percepts,
                   std::vector<Successor>& successors) override {
    advanced += transitions.size();
    inner_.advance_all(transitions, percepts, successors);
  }
  void estimate_all(States states, std::vector<std::int32_t>& values) override {
    inner_.estimate_all(states, values);
  }
  std::vector<std::uint32_t> advised_odds(const State& state, Role role,
                                          std::span<const Move> moves) override {
    return inner_.advised_odds(state, role, moves);
  }

  std::size_t advanced = 0;

 private:
  StateMachine& inner_;
};

class ConsistentStatesTest : public testing::TestWithParam<Runner> {
 protected:
  static void step(ConsistentStates& belief, const Player& player, std::string_view move,
                   std::string_view percepts) {
    belief.observe({player.parse(move).front(), player.parse(percepts)});
    EXPECT_TRUE(belief.search(*player.machine, {}));
  }

  static std::vector<std::string> states_of(const ConsistentStates& belief, const Player& player) {
    std::vector<std::string> states;
    for (const State& state : belief.states()) states.push_back(player.facts(state));
    return states;
  }
};

TEST_P(ConsistentStatesTest, FindsEveryStateOfASmallGame) {
  const Player player(hidden_coin, GetParam());
  ConsistentStates belief(*player.game, 0, 1);
  step(belief, player, "wait", "matched matched");
  EXPECT_THAT(states_of(belief, player), UnorderedElementsAre("(coin heads)", "(coin tails)"));
  EXPECT_EQ(player.text(belief.legal_moves()), "(guess heads) (guess tails)");
  EXPECT_FALSE(belief.contradicted());
}

TEST_P(ConsistentStatesTest, OffersOnlyMovesThatAreLegalInEveryState) {
  const Player player(secret_digits(3), GetParam());
  ConsistentStates belief(*player.game, 0, 1);
  step(belief, player, "wait", "");
  EXPECT_EQ(belief.states().size(), 10U);
  EXPECT_EQ(player.text(belief.legal_moves()), "wait");
}

TEST_P(ConsistentStatesTest, LearnsFromItsOwnMoveHavingBeenLegal) {
  const Player player(secret_digits(3), GetParam());
  ConsistentStates belief(*player.game, 0, 1);
  step(belief, player, "wait", "");
  step(belief, player, "(say 4)", "");
  EXPECT_EQ(player.text(belief.legal_moves()), "(say 4) wait");
}

TEST_P(ConsistentStatesTest, GoesFarBackWhenItsFewStatesDieOut) {
  constexpr std::size_t length = 12;
  const Player player(secret_digits(length), GetParam());
  for (const std::string digit : {"0", "3", "7"}) {
    ConsistentStates belief(*player.game, 0, 1, 4);
    for (std::size_t count = 0; count < length; ++count) step(belief, player, "wait", "");
    EXPECT_LE(belief.states().size(), 8U);
    step(belief, player, "wait", "(first " + digit + ")");
    EXPECT_EQ(player.text(belief.legal_moves()), "(say " + digit + ") wait");
  }
}

TEST_P(ConsistentStatesTest, TriesFirstTheMoveThatResemblesThePercepts) {
  const Player player(repeat("(card #) ", 10) + R"(
      (role holder) (role random) (legal holder wait) (goal holder 0) (<= terminal (true over))
      (<= (legal random (deal ?a ?b ?c)) (card ?a) (card ?b) (card ?c))
      (<= (sees holder (hand ?a ?b ?c)) (does random (deal ?a ?b ?c)))
      (<= (next (held ?a ?b ?c)) (does random (deal ?a ?b ?c))))",
                      GetParam());
  CountingMachine machine(*player.machine);
  ConsistentStates belief(*player.game, 0, 1, 1);
  belief.observe({player.parse("wait").front(), player.parse("(hand 7 2 5)")});
  EXPECT_TRUE(belief.search(machine, {}));
  EXPECT_THAT(states_of(belief, player), ElementsAre("(held 7 2 5)"));
  EXPECT_EQ(machine.advanced, 1U);
}

TEST_P(ConsistentStatesTest, StopsAtADeadlineAndGoesOnLater) {
  const Player player(secret_digits(1), GetParam());
  ConsistentStates belief(*player.game, 0, 1);
  belief.observe({player.parse("wait").front(), player.parse("")});
  EXPECT_FALSE(belief.search(*player.machine, Deadline::after(Seconds(-1))));
  EXPECT_FALSE(belief.has_states());
  step(belief, player, "wait", "(first 2)");
  EXPECT_EQ(belief.states().size(), 10U);
}

TEST_P(ConsistentStatesTest, IgnoresPerceptsThatNoHistoryGives) {
  const Player player(hidden_coin, GetParam());
  ConsistentStates belief(*player.game, 0, 1);
  step(belief, player, "wait", "thunder");
  EXPECT_TRUE(belief.contradicted());
  EXPECT_EQ(belief.states().size(), 2U);
  // No match goes on after the guess.
  step(belief, player, "(guess heads)", "");
  EXPECT_THAT(belief.states(), ElementsAre());
}

INSTANTIATE_TEST_SUITE_P(, ConsistentStatesTest, testing::ValuesIn(both_engines()), name_of_runner);

}  // namespace
}  // namespace ludex::test
