#include <gmock/gmock.h>
#include <ludex/agent.h>
#include <ludex/match.h>

namespace ludex::api {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

auto throws_error(const std::string& words) { return testing::ThrowsMessage<Error>(HasSubstr(words)); }

TEST(Api, NumbersThePlayersMovesAndTheFacts) {
  const Game game("kuhn_poker");
  ASSERT_TRUE(game.is_numbered());
  std::vector<std::string> actions;
  for (const Move move : game.actions()) {
    EXPECT_EQ(game.action_number(move), actions.size());
    actions.push_back(move.text());
  }
  EXPECT_THAT(actions, ElementsAre("bet", "call", "check", "fold"));

  const State start = Simulator(game).initial_state();
  for (const Term fact : start.facts()) EXPECT_EQ(game.facts().at(game.fact_number(fact)), fact);
  EXPECT_THAT([&] { return game.action_number(start.legal_moves(*game.chance()).front()); },
              throws_error("(deal first 1) is not one of this game's actions"));
  const Game other("kuhn_poker");
  EXPECT_THAT([&] { return game.action_number(other.actions().front()); }, throws_error("bet is not one"));
}

TEST(Api, PlaysAGameToItsEndOnTheSimulator) {
  const Game game("tic_tac_toe");
  EXPECT_EQ(game.roles().size(), 2);
  EXPECT_EQ(game.chance(), std::nullopt);
  Simulator simulator(game);
  State state = simulator.initial_state();
  EXPECT_THAT(state.legal_moves(1), IsEmpty());
  EXPECT_EQ(state.legal_moves(0).front().text(), "(mark 1 1)");
  // The first player wins 58.49% of random games and draws 12.70%.
  EXPECT_NEAR(simulator.play_out(state, 100'000)[0], 64.84, 1);

  for (Role role = 0; !state.is_terminal(); role = 1 - role)
    state = simulator.after(state, {{role, state.legal_moves(role).front()}});
  EXPECT_EQ(state.goal(0), 100);
  EXPECT_THAT(simulator.play_out(state, 3), ElementsAre(100, 0));
}

TEST(Api, TakesParametersAndFindsTheStandardLibrary) {
  const Game game("connect_four", {.parameters = {{"width", "5"}}});
  EXPECT_EQ(Simulator(game).initial_state().legal_moves(0).size(), 5);
}

TEST(Api, ReportsEveryMisuseAsAnError) {
  EXPECT_THAT([] { Game("no_such_game"); }, throws_error("connect_four"));
  const Game game("tic_tac_toe");
  const Game other("tic_tac_toe");
  Simulator simulator(game);
  const State start = simulator.initial_state();
  const Move move = start.legal_moves(0).front();
  EXPECT_THAT([&] { simulator.after(start, {{1, move}}); }, throws_error("not a legal move"));
  EXPECT_THAT([&] { simulator.after(start, {{2, move}}); }, throws_error("no role number 2"));
  EXPECT_THAT([&] { return start.goal(0); }, throws_error("until the game is over"));
  EXPECT_THAT([&] { Simulator(other).after(start, {}); }, throws_error("another game"));
  EXPECT_THAT([&] { play_matches(game, {"random"}); }, throws_error("needs 2 agents"));
  EXPECT_THAT([&] { play_matches(game, {"random", "random"}, {.games = 0}); }, throws_error("more than 0"));
  EXPECT_THAT([] { add_agent({"mcts", {}}); }, throws_error("already"));
  EXPECT_THAT([] { add_agent({"My Agent", {}}); }, throws_error("small letters"));
}

// Plays its first legal move, and notes what it is told.
class Listener : public Agent {
 public:
  explicit Listener(std::vector<std::string>& heard) : heard_(heard) {}

  Move choose(const Turn& turn) override {
    heard_.emplace_back(turn.state ? "the state" : "no state");
    return turn.legal_moves.front();
  }

  void observe(const Observation& observation) override {
    for (const Term percept : observation.percepts) heard_.push_back("percept " + percept.text());
    for (const auto& [role, move] : observation.moves) heard_.push_back("move " + move.text());
  }

 private:
  std::vector<std::string>& heard_;
};

TEST(Api, AnAddedAgentIsToldOnlyWhatItsRoleMayKnow) {
  static std::vector<std::string> heard;
  const auto create = [](const Seat&) { return std::make_unique<Listener>(heard); };
  add_agent({"listener", create, false});
  add_agent({"onlooker", create});

  const Game poker("kuhn_poker");
  EXPECT_EQ(play_matches(poker, {"listener", "random"}).front().agent, "listener");
  EXPECT_THAT(heard, Contains("no state"));
  EXPECT_THAT(heard, Contains(StartsWith("percept ")));
  EXPECT_THAT(heard, Not(Contains(AnyOf("the state", StartsWith("move ")))));
  EXPECT_THAT([&] { play_matches(poker, {"onlooker", "random"}); }, throws_error("cannot play this game"));

  heard.clear();
  const std::vector<Standing> standings = play_matches(Game("tic_tac_toe"), {"onlooker", "listener"});
  EXPECT_EQ(standings[0].wins, 1);
  EXPECT_EQ(standings[1].mean_goal, 0);
  EXPECT_EQ(heard[0], "the state");
  EXPECT_EQ(heard[1], "move (mark 1 1)");
}

}  // namespace
}  // namespace ludex::api
