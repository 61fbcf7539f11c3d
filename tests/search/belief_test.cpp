#include "search/belief/belief.h"

#include <gmock/gmock.h>

#include "tests/search/card_games.h"

namespace ludex::test {
namespace {

using belief::Belief;
using belief::BeliefSize;
using Probabilities = std::map<Term, double>;

Probabilities facts_of(const Belief& belief) {
  Probabilities facts;
  for (const belief::Particle& particle : distinct_states(belief.particles())) {
    for (const Term fact : particle.now->state.facts()) facts[fact] += particle.weight;
  }
  return facts;
}

double largest_difference(Probabilities some, const Probabilities& others) {
  for (const auto& [fact, probability] : others) some[fact] -= probability;
  double largest = 0;
  for (const auto& [fact, difference] : some) largest = std::max(largest, std::abs(difference));
  return largest;
}

// Plays at random, tells the beliefs what the role sees, and calls `after_step` until the game ends.
void follow_a_match(const Player& player, State state, Role role, std::uint64_t seed,
                    const std::vector<Belief*>& beliefs,
                    const std::function<void(const State&)>& after_step) {
  Random random(seed);
  for (StateInfo position = player.machine->inspect(state); !position.terminal;) {
    JointMove moves;
    for (const Choices& choices : position.choices) moves.push_back(choices.moves[choices.draw(random)]);
    Successor next = player.machine->advance(state, moves, Percepts::report);
    state = std::move(next.state);
    position = player.machine->inspect(state);
    for (Belief* belief : beliefs) belief->observe({moves[role], next.percepts[role], {}, position.terminal});
    after_step(state);
  }
}

// Counts every history by brute force, with none of the belief's own code.
class Enumeration {
 public:
  Enumeration(const Player& player, Role role)
      : player_(player), role_(role), states_{{player.after({}).facts(), 1}} {}

  void step(const std::string& own_move, const std::string& percepts) {
    std::map<std::vector<Term>, double> next;
    for (const auto& [facts, weight] : states_) extend(State(facts), {}, weight, own_move, percepts, next);
    states_ = next;
  }

  [[nodiscard]] Probabilities facts() const {
    double total = 0;
    for (const auto& entry : states_) total += entry.second;
    Probabilities found;
    for (const auto& [state, weight] : states_) {
      for (const Term fact : state) found[fact] += weight / total;
    }
    return found;
  }

 private:
  void extend(const State& state, const JointMove& moves, double weight, const std::string& own_move,
              const std::string& percepts, std::map<std::vector<Term>, double>& next) const {
    const StateInfo position = player_.machine->inspect(state);
    if (position.terminal) return;
    if (moves.size() == position.choices.size()) {
      const Successor after = player_.machine->advance(state, moves, Percepts::report);
      if (player_.text(after.percepts[role_]) == percepts) next[after.state.facts()] += weight;
      return;
    }
    const std::vector<Move>& legal = position.choices[moves.size()].moves;
    for (const Move move : legal) {
      if (moves.size() == role_ && player_.text({move}) != own_move) continue;
      JointMove longer = moves;
      longer.push_back(move);
      extend(state, longer, moves.size() == role_ ? weight : weight / static_cast<double>(legal.size()),
             own_move, percepts, next);
    }
  }

  const Player& player_;
  Role role_;
  std::map<std::vector<Term>, double> states_;
};

TEST(Belief, PutsTheCarBehindTheOtherDoor) {
  const Player player(monty_hall, circuit_runners().front());
  for (const BeliefSize size : {BeliefSize{100, 100}, {32'768, 0}}) {
    Belief belief({*player.game, 0, 1}, size);
    belief.observe({player.parse("(choose 1)")[0], {}});
    belief.observe({player.parse("wait")[0], player.parse("(opened 3)")});
    ASSERT_TRUE(belief.update({}));
    EXPECT_EQ(belief.is_exact(), size.exact > 0);
    EXPECT_NEAR(facts_of(belief)[player.parse("(car 2)")[0]], 2.0 / 3, size.exact > 0 ? 1e-12 : 0.01);
  }
}

TEST(Belief, AgreesWithBruteForceInPhantomTicTacToe) {
  const Player player = bundled("phantom_tic_tac_toe");
  Belief belief({*player.game, 0, 1}, {1, 1000});
  Enumeration brute_force(player, 0);
  for (const auto& [move, percepts] : {std::pair("(mark 2 2)", "(turn o)"),
                                       {"-", "(turn o)"},
                                       {"-", "(turn x)"},
                                       {"(mark 1 1)", "(turn o)"},
                                       {"-", "(turn x)"},
                                       {"(mark 3 1)", "(turn x)"}}) {
    belief.observe({player.parse(move)[0], player.parse(percepts)});
    brute_force.step(move, percepts);
    ASSERT_TRUE(belief.catch_up({}));
    EXPECT_LT(largest_difference(facts_of(belief), brute_force.facts()), 1e-9);
  }
  EXPECT_GT(belief.particles().size(), 3U);
}

// Rejuvenation must leave the distribution as it is, so these have much more of it than they need.
void expect_samples_to_be_right(const Player& player, std::size_t particles, double tolerance) {
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    const Seat seat{*player.game, seed % 2, seed};
    Belief exact(seat, {1, 100'000});
    Belief sampled(seat, {particles, 0, 2});
    follow_a_match(player, player.after({}), seat.role, seed, {&exact, &sampled}, [&](const State&) {
      ASSERT_TRUE(exact.catch_up({}) && exact.is_exact());
      ASSERT_TRUE(sampled.update({{}, 1024}) && !sampled.is_exact());
      EXPECT_LT(largest_difference(facts_of(sampled), facts_of(exact)), tolerance);
    });
  }
}

// With as many particles as `ludex beliefs` gives them.
TEST(SampledBeliefs, AreWithinAHundredthOfTheExactOnesInSmallGames) {
  for (const char* name : {"kuhn_poker", "leduc_poker", "phantom_tic_tac_toe"})
    expect_samples_to_be_right(bundled(name), 65'536, 0.01);
}

class SampledCardGames : public testing::TestWithParam<Runner> {};

INSTANTIATE_TEST_SUITE_P(, SampledCardGames, testing::ValuesIn(both_engines()), name_of_runner);

TEST_P(SampledCardGames, AreNearTheExactBeliefs) {
  const bool has_lanes = GetParam().backend != nullptr;
  for (const Player& player : small_card_games(GetParam()))
    expect_samples_to_be_right(player, has_lanes ? 8192 : 512, has_lanes ? 0.03 : 0.125);
}

// So few particles die out again and again.
TEST(Belief, MendsItsHistoriesWhenCardsDealtLongAgoAreShown) {
  const Player player = bundled("hearts");
  Belief belief({*player.game, 0, 1}, {4, 0});
  const auto is_public = [&](Term fact) {
    return !player.text({fact}).starts_with("(hand") && !player.text({fact}).starts_with("(passed");
  };
  follow_a_match(player, player.after({}), 0, 1, {&belief}, [&](const State& truth) {
    ASSERT_TRUE(belief.catch_up({{}, 5000}));
    Probabilities facts = facts_of(belief);
    for (const Term fact : truth.facts()) {
      if (is_public(fact) || player.text({fact}).starts_with("(hand north")) {
        ASSERT_NEAR(facts[fact], 1, 1e-9) << player.text({fact});
      }
    }
  });
  EXPECT_GT(belief.repairs(), 3U);
}

// Nobody holds the card of their own number. Two deals fit that, and no swap leads from one to the other.
TEST(Belief, PassesThreeCardsRoundWhereNoSwapFits) {
  const Player player(gdl::load_rules(gdl::Source("round.gdl", R"(role(watcher) role(table)
    card(c(1)) card(c(2)) card(c(3))
    own(north) = c(1)  own(east) = c(2)  own(south) = c(3)
    seat(0) = north  seat(1) = east  seat(2) = south
    var dealt : 0..3 = 0
    var holds({north, east, south}) : card
    var over
    phase dealing by random {
      legal(deal(Card)) :- card(Card) & ~holds(_, Card)
      deal(Card) :: holds(seat(dealt)) := Card & dealt += 1
      deal(_) :: dealt = 2 ==> goto(asking)
    }
    hide deal(_)
    clash :- holds(Seat) = own(Seat)
    phase asking by table { legal(admit) :- clash  legal(deny) :- ~clash  deny :: goto(showing)  admit :: over }
    phase showing by table { legal(show(holds(north)))  show(_) :: goto(ending) }
    phase ending by watcher { legal(stop)  stop :: over }
    terminal :- over
    goal(P, 50) :- role(P))")),
                      circuit_runners().front());
  std::size_t repaired_at_the_show = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Belief belief({*player.game, 0, seed}, {2, 0});
    for (int card = 0; card < 3; ++card) belief.observe({no_move, {}});
    belief.observe({no_move, player.parse("(did table deny)")});
    ASSERT_TRUE(belief.catch_up({{}, 500})) << seed;
    const std::size_t repairs = belief.repairs();
    belief.observe({no_move, player.parse("(did table (show (c 2)))")});
    ASSERT_TRUE(belief.catch_up({{}, 500})) << seed;
    EXPECT_NEAR(facts_of(belief)[player.parse("(holds east (c 3))")[0]], 1, 1e-9);
    repaired_at_the_show += belief.repairs() - repairs;
  }
  EXPECT_GT(repaired_at_the_show, 3U);
}

// Each side brings 3 tokens, red or blue. Chance shows one of east's, which is red.
TEST(Belief, WeighsTheListsThatAnotherRoleMayHaveBrought) {
  const Player player(gdl::load_rules(gdl::Source("tokens.gdl", R"(role(west) role(east)
    colour({red, blue})
    setup bag(role, colour) : 0..3
    require sum{bag(owner, C) : colour(C)} = 3
    var over
    phase showing by random { legal(show(C)) weight bag(east, C)  show(_) :: goto(ending) }
    phase ending by west { legal(stop)  stop :: over }
    terminal :- over
    goal(P, 50) :- role(P))")),
                      circuit_runners().front());
  Belief belief({*player.game, 0, 1, 1, player.parse("(bag west red 3) (bag west blue 0)")}, {8000, 0});
  belief.observe({no_move, player.parse("(did random (show red))")});
  ASSERT_TRUE(belief.catch_up({}));
  Probabilities facts = facts_of(belief);
  for (const int reds : {0, 1, 2, 3})
    EXPECT_NEAR(facts[player.parse("(bag east red " + std::to_string(reds) + ")")[0]], reds / 6.0, 0.02)
        << reds;
}

TEST(Belief, KeepsItsLastWorldsWhenNoneFits) {
  const Player player(monty_hall);
  for (const std::size_t exact : {0, 100}) {
    Belief belief({*player.game, 0, 1}, {50, exact});
    belief.observe({player.parse("(choose 1)")[0], {}});
    belief.observe({player.parse("wait")[0], player.parse("(opened 1)")});
    EXPECT_FALSE(belief.catch_up({{}, 10}));
    EXPECT_EQ(belief.steps_behind(), 1U);
    EXPECT_EQ(distinct_states(belief.particles()).size(), 3U);
  }
}

}  // namespace
}  // namespace ludex::test
