// Packed states, and the code that steps them one at a time.
#include <gmock/gmock.h>

#include <set>

#include "interpreter/random_moves.h"

#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

std::uint32_t bit_of(const Player& player, const char* fact) {
  return player.game->traits().vocabulary->facts()[player.parse(fact).front()];
}

TEST(Vocabulary, LaysABoardOutAsABitboardForEachPiece) {
  const Player player = bundled("connect_four");
  const std::uint32_t corner = bit_of(player, "(disc 1 1 red)");
  EXPECT_EQ(corner % 64, 0U);
  EXPECT_EQ(bit_of(player, "(disc 1 2 red)"), corner + 1);
  EXPECT_EQ(bit_of(player, "(disc 7 6 red)"), corner + 41);
  EXPECT_EQ(bit_of(player, "(disc 1 1 yellow)"), corner + 64);
  EXPECT_EQ(player.game->initial_state().words().size(), 2U);
}

TEST(Vocabulary, GoesByTheOrderOfMentionAndNotOfTheAlphabet) {
  const Player player(R"((role me) (file z) (file k) (file p) (rank 1) (rank 2) (rank 3)
    (<= (legal me (put ?f ?r)) (file ?f) (rank ?r)) (<= (next (at ?f ?r)) (does me (put ?f ?r)))
    (<= terminal (true (at ?f ?r))) (goal me 100))",
                      circuit_runners().front());
  EXPECT_THAT(
      (std::array{bit_of(player, "(at z 1)"), bit_of(player, "(at k 1)"), bit_of(player, "(at p 3)")}),
      testing::ElementsAre(0, 3, 8));
}

TEST(PackedStates, EqualTheSameFactsListed) {
  const Player player = bundled("tic_tac_toe");
  const State packed = player.after({"(mark 1 1) -", "- (mark 2 3)"});
  const State listed(packed.facts());
  ASSERT_NE(packed.vocabulary(), listed.vocabulary());
  EXPECT_EQ(packed, listed);
  EXPECT_NE(player.game->initial_state(), listed);
  EXPECT_EQ(packed.key(player.game->terms()), listed.key(player.game->terms()));
  EXPECT_EQ(player.machine->inspect(packed), player.machine->inspect(listed));
  EXPECT_THROW(State(player.parse("unheard_of"), packed.vocabulary()), std::invalid_argument);
}

struct Folded {
  const char* game;
  std::map<std::string, std::string> parameters = {};
};

class Words : public testing::TestWithParam<Folded> {};

// A batch with percepts always takes the lanes, and so does a large one.
TEST_P(Words, AgreeWithTheLanesAlongRandomMatches) {
  const Player player = bundled(GetParam().game, GetParam().parameters);
  ASSERT_TRUE(player.game->has_cheap_single_steps());
  Random random(1);
  std::vector<State> states;
  std::vector<StateInfo> singly;
  while (states.size() < player.game->lanes()) {
    for (State state = player.game->initial_state();;) {
      states.push_back(state);
      singly.push_back(player.machine->inspect(state));
      if (singly.back().terminal) break;
      const JointMove moves = draw_joint_move(singly.back().choices, random);
      state = player.machine->advance(states.back(), moves).state;
      ASSERT_EQ(state, player.machine->advance(states.back(), moves, Percepts::report).state);
    }
  }
  std::vector<StateInfo> together;
  player.machine->inspect_all(addresses_of(states), together);
  EXPECT_TRUE(together == singly);
}

INSTANTIATE_TEST_SUITE_P(Bundled, Words,
                         testing::Values(Folded{"connect_four", {{"width", "13"}, {"height", "9"}}},
                                         Folded{"reversi"},
                                         Folded{"breakthrough", {{"width", "9"}, {"height", "11"}}},
                                         Folded{"hex"}, Folded{"tron"}, Folded{"peg_solitaire"},
                                         Folded{"leduc_poker"}),
                         [](const auto& info) { return info.param.game; });

TEST(WordFolding, TakesAFewInstructionsForAWholeBoard) {
  std::map<std::string, std::size_t> sizes;
  Runner runner = circuit_runners().front();
  runner.passes.watcher = [&](const PassResult& result) { sizes[result.part] = result.size; };
  const Player player(ruleset("connect_four"), runner);
  // There are 69 lines of four for each player.
  EXPECT_THAT(sizes.at("terminal case 0"), testing::Lt(2 * 69U));
  EXPECT_THAT(sizes.at("advance case 0"), testing::Lt(42U + 42U));
}

// Returns each program's size, once random matches have gone as on the relational engine.
std::map<std::string, std::size_t> sizes_of_checked_words(
    const std::shared_ptr<const gdl::Program>& program) {
  std::map<std::string, std::size_t> sizes;
  Runner runner = circuit_runners().front();
  runner.passes.watcher = [&](const PassResult& result) { sizes[result.part] = result.size; };
  const Player player(program, runner);
  const Player reference(program);
  Random random(1);
  for (int match = 0; match < 20; ++match) {
    for (State state = player.game->initial_state();;) {
      const StateInfo position = reference.machine->inspect(state);
      EXPECT_TRUE(player.machine->inspect(state) == position);
      EXPECT_EQ(player.machine->is_terminal(state), position.terminal);
      if (position.terminal) break;
      const JointMove moves = draw_joint_move(position.choices, random);
      const State next = player.machine->advance(state, moves).state;
      EXPECT_EQ(next, reference.machine->advance(state, moves).state);
      state = next;
    }
  }
  return sizes;
}

TEST(WordFolding, AsksOnceWhichPieceMoves) {
  // Any piece goes to any square, but a pawn that reaches square 0 becomes a queen. Both roles move at once.
  const auto sizes = sizes_of_checked_words(load(repeat("(square #)", 20) + repeat("(after # +)", 12) + R"(
    (role a) (role b) (init (at 1 pawn)) (init (at 2 pawn)) (init (at 3 rook)) (init (at 4 rook)) (init (step 0))
    (<= (legal ?r (go ?from ?to)) (role ?r) (true (at ?from ?piece)) (square ?to) (distinct ?from ?to))
    (<= (next (at ?to ?piece)) (does ?r (go ?from ?to)) (true (at ?from ?piece)) (distinct ?to 0))
    (<= (next (at 0 queen)) (does ?r (go ?from 0)) (true (at ?from ?piece)) (distinct ?piece rook))
    (<= (left ?from) (does ?r (go ?from ?to)))
    (<= (next (at ?s ?piece)) (true (at ?s ?piece)) (not (left ?s)))
    (<= (next (step ?n)) (true (step ?m)) (after ?m ?n)) (<= terminal (true (step 12)))
    (<= terminal (not piece)) (<= piece (true (at ?s ?piece))) (<= (goal ?r 50) (role ?r)))"));
  EXPECT_THAT(sizes.at("advance case 0"), testing::Lt(500U));
}

TEST(WordFolding, ListsOnlyTheMoversMovesWhileItHasSome) {
  gdl::LoadOptions options;
  options.library = rulesets_folder() / "library";
  options.parameters["size"] = "6";
  const auto sizes =
      sizes_of_checked_words(gdl::load_rules(gdl::Source::read(rulesets_folder() / "reversi.gdl"), options));
  EXPECT_THAT(3 * sizes.at("choices case 0"), testing::Lt(2 * sizes.at("terminal case 0")));
}

TEST(WordFolding, HasACaseForAPhaseThatAnotherFactNames) {
  std::size_t cases = 0;
  Runner runner = circuit_runners().front();
  runner.passes.watcher = [&](const PassResult& result) {
    cases += result.part.starts_with("advance case") ? 1 : 0;
  };
  const Player player(
      R"((role a) (role b) (rival a b) (rival b a) (init (placing a)) (spot 1) (spot 2) (spot 3)
    (<= (legal ?p (place ?s)) (true (placing ?p)) (spot ?s)) (<= (legal ?p (turn ?s)) (true (turning ?p)) (spot ?s))
    (<= (legal ?p wait) (role ?p) (not (true (placing ?p))) (not (true (turning ?p))))
    (<= (next (turning ?p)) (true (placing ?p))) (<= (next (placing ?q)) (true (turning ?p)) (rival ?p ?q))
    (<= (next over) (does b (turn 3))) (<= terminal (true over)) (<= (goal ?p 50) (role ?p)))",
      runner);
  EXPECT_EQ(cases, 3U);
}

TEST(SinglePlayouts, GiveTheKnownOddsOfTicTacToeAndTheSameGamesOnEveryBackend) {
  constexpr int games = 20'000;
  std::set<std::pair<std::uint64_t, std::uint64_t>> totals;
  for (const Runner& runner : circuit_runners()) {
    const Player player(ruleset("tic_tac_toe"), runner);
    Random random(1);
    std::pair<std::uint64_t, std::uint64_t> total;
    for (int game = 0; game < games; ++game) {
      const PlayoutResults results = player.machine->play_out_from(player.game->initial_state(), 1, random);
      total.first += results.goal_sum(0, 0);
      total.second += results.steps;
    }
    totals.insert(total);
  }
  ASSERT_EQ(totals.size(), 1U);
  EXPECT_NEAR(static_cast<double>(totals.begin()->first) / games, 64.84, 1);
  EXPECT_NEAR(static_cast<double>(totals.begin()->second) / games, 7.626, 0.03);
}

}  // namespace
}  // namespace ludex::test
