#include <gmock/gmock.h>

#include <filesystem>

#include "learn/book/book_builder.h"
#include "search/agent_spec.h"
#include "search/book/book_file.h"
#include "tests/app/run_command.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class BookCommand : public testing::Test {
 protected:
  Outcome build(const std::string& game, const std::string& games,
                const std::vector<std::string>& more = {}) {
    std::vector<std::string> arguments = {"book", game,     "--output", file,    "--games",
                                          games,  "--seed", "1",        "--json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    if (std::ranges::count(more, "--agent") == 0) arguments.insert(arguments.end(), {"--agent", "random"});
    return run(arguments);
  }

  Outcome use(const std::string& game) { return run({"match", game, "random:book=" + file, "random"}); }

  // The message that refuses the book once it is changed to this text.
  std::string refusal_of(const std::string& text) {
    folder.write("openings.book", text);
    const Outcome outcome = use("tic_tac_toe");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(build("tic_tac_toe", "50").err, outcome.err);
    EXPECT_EQ(folder.read("openings.book"), text);
    return outcome.err;
  }

  TemporaryFolder folder;
  std::string file = folder.path("openings.book");
};

TEST_F(BookCommand, TeachesARandomAgentTheOnlyRepliesThatDraw) {
  const Outcome built = build(
      "tic_tac_toe", "300",
      {"--agent", "alphabeta:leaves=none", "--iterations", "1000000", "--threads", "2", "--depth", "3"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(built.json()["games"], 300);
  EXPECT_EQ(built.json()["first_moves"].size(), 9U);

  const std::string moves = folder.write("corner.moves", "((mark 1 1))\n");
  for (const char* engine : {"relational", "circuit"}) {
    const Outcome reply = run(
        {"analyze", "tic_tac_toe", moves, "--agent", "random:book=" + file, "--engine", engine, "--json"});
    ASSERT_EQ(reply.status, 0) << reply.err;
    EXPECT_EQ(reply.json()["move"], "(mark 2 2)");
    EXPECT_THAT(reply.json()["note"].get<std::string>(), HasSubstr("from the opening book"));
  }
}

TEST_F(BookCommand, LosesNoGameWhenTwoCommandsShareAFile) {
  const Player player = bundled("tic_tac_toe");
  TimeControl control;
  control.iterations = 10;
  const BookPlan plan{AgentSpec("mcts"), file, 5, 4, control, 1, 1};
  const auto another_command = [&](double /*done*/) { build("tic_tac_toe", "20"); };
  EXPECT_THAT(thrown<InputError>([&] { return build_book(*player.game, plan, another_command); }),
              testing::HasSubstr("this run's book is in " + file + ".2"));
  EXPECT_EQ(book::read_book(file, player.game->traits()).games, 20U);
  EXPECT_EQ(book::read_book(file + ".2", player.game->traits()).games, 1U);
}

TEST_F(BookCommand, ResumesAndExtends) {
  EXPECT_EQ(build("tic_tac_toe", "20").json()["games_added"], 20);
  const std::string first = folder.read("openings.book");
  EXPECT_EQ(build("tic_tac_toe", "20").json()["games_added"], 0);
  EXPECT_EQ(folder.read("openings.book"), first);
  const Json extended = build("tic_tac_toe", "50").json();
  EXPECT_EQ(extended["games_added"], 30);
  int games = 0;
  for (const Json& move : extended["first_moves"]) games += move["games"].get<int>();
  EXPECT_EQ(games, 50);

  std::filesystem::remove(file);
  build("tic_tac_toe", "20", {"--engine", "relational"});
  EXPECT_EQ(folder.read("openings.book"), first);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("")), {}), 1);
}

TEST_F(BookCommand, SuitsChanceAndSimultaneousMovesAndOneRole) {
  for (const char* game : {"pig", "goofspiel", "rock_paper_scissors", "peg_solitaire"}) {
    std::filesystem::remove(file);
    const Outcome built = build(game, "60", {"--engine", "relational", "--depth", "4"});
    ASSERT_EQ(built.status, 0) << game << built.err;
    EXPECT_GT(built.json()["advised_positions"], 0) << game;
    std::vector<std::string> match = {"match",  game,       "random:book=" + file,
                                      "random", "--engine", "relational"};
    if (game == std::string("peg_solitaire")) match.erase(match.begin() + 3);
    EXPECT_EQ(run(match).status, 0) << game;
  }
}

TEST_F(BookCommand, RefusesADamagedBookAtItsLineAndLeavesItAlone) {
  build("tic_tac_toe", "5");
  const std::string whole = folder.read("openings.book");
  const std::size_t third_line = whole.find("position");
  const std::size_t fourth_line = whole.find('\n', third_line) + 1;
  const std::size_t fifth_line = whole.find('\n', fourth_line) + 1;
  EXPECT_THAT(refusal_of(std::string(whole).insert(fourth_line - 10, "1")),
              HasSubstr("openings.book:3: the book is damaged: this line does not match its checksum"));
  EXPECT_THAT(refusal_of(whole.substr(0, fourth_line)), HasSubstr(":4: the book is damaged: it stops here"));
  EXPECT_THAT(refusal_of(whole.substr(0, fourth_line + 5)),
              HasSubstr(":4: the book is damaged: it stops in"));
  EXPECT_THAT(refusal_of(whole.substr(0, fourth_line) + whole.substr(fifth_line)),
              HasSubstr("lines have been lost"));
  EXPECT_THAT(refusal_of(whole + whole), HasSubstr("there is more after the book's end"));
  EXPECT_THAT(refusal_of("ludex book 3\n"),
              HasSubstr(":1: this book has format 3, but this Ludex reads only up to 2"));
  EXPECT_THAT(refusal_of("(role robot)\n"), HasSubstr(":1: this is not an opening book"));
}

TEST_F(BookCommand, ReadsOtherLineEndsAndAByteOrderMark) {
  build("tic_tac_toe", "5");
  std::string changed = "\xEF\xBB\xBF";
  for (const char letter : folder.read("openings.book"))
    changed += letter == '\n' ? "\r\n" : std::string(1, letter);
  folder.write("openings.book", changed + "\r\n");
  EXPECT_EQ(use("tic_tac_toe").err, "");
}

TEST_F(BookCommand, RefusesWhatItCannotDo) {
  EXPECT_THAT(use("tic_tac_toe").err, HasSubstr("cannot read " + file + ": No such file"));
  EXPECT_THAT(build("kuhn_poker", "5").err, HasSubstr("this game cannot have a book"));
  EXPECT_FALSE(std::filesystem::exists(file));
  EXPECT_EQ(run({"book", "tic_tac_toe"}).status, 2);
  EXPECT_THAT(run({"book", "tic_tac_toe", "--output", folder.path("no/such.book")}).err,
              HasSubstr("cannot write"));

  build("tic_tac_toe", "5");
  EXPECT_THAT(use("connect_four").err, HasSubstr("openings.book:2: this book is for another game"));
  EXPECT_THAT(build("connect_four", "9").err, HasSubstr("this book is for another game"));
}

TEST_F(BookCommand, NamesTheParametersThatItWasMadeWith) {
  build("pig", "2", {"--set", "target=7", "--engine", "relational"});
  EXPECT_THAT(build("pig", "3", {"--engine", "relational"}).err,
              HasSubstr("it was made with target=7, and this game has target=100"));
}

// A search of one ply sees nothing of the reply, and its heuristic leads it into the trap.
class BookOfATrap : public BookCommand {
 protected:
  Json choice_after(const std::string& games,
                    const std::string& agent = "expectimax:depth=1,leaves=heuristic") {
    EXPECT_EQ(build(game, games).status, 0);
    return run({"analyze", game, "--agent", agent + ",book=" + file, "--iterations", "1000", "--json"})
        .json();
  }

  std::string game = folder.write("trap.gdl", R"(role(me)  role(you)
    var door : {left, right}
    var won : role
    phase entering by me { legal(open({left, right}))  open(D) :: door := D & goto(fighting) }
    phase fighting by random {
      legal(win(me)) weight 1 + 8 * count{door(right)}
      legal(win(you)) weight 3
      win(P) :: won := P
    }
    terminal :- won
    goal(P, 100) :- won = P
    goal(P, 0) :- P in {me, you} & won != P
    advice { heuristic(me) = 1000 * count{door(left)}  heuristic(you) = 0 })");
};

TEST_F(BookOfATrap, OverrulesASearchOnlyOnceItHasEnoughGames) {
  const Json early = choice_after("7");
  EXPECT_EQ(early["move"], "(open left)");
  EXPECT_THAT(early["note"].get<std::string>(), HasSubstr("the opening book"));
  const Json late = choice_after("400");
  EXPECT_EQ(late["move"], "(open right)");
  EXPECT_THAT(late["note"].get<std::string>(), HasSubstr("from the opening book"));
}

TEST_F(BookCommand, NeverOverrulesAProof) {
  build("tic_tac_toe", "2000", {"--depth", "1"});
  const auto choice = [](const std::string& agent) {
    return run({"analyze", "tic_tac_toe", "--agent", agent, "--iterations", "1000000", "--seed", "1",
                "--json"})
        .json();
  };
  const Json with_book = choice("alphabeta:leaves=none,book=" + file);
  EXPECT_EQ(with_book["solved"], true);
  EXPECT_EQ(with_book["value"], 50);
}

TEST_F(BookCommand, IsReadOnceForAllMatches) {
  const std::string rules = ruleset("tic_tac_toe");
  build(folder.write("game.kif", rules), "5");
  const Player player(gdl::load_rules({"game.kif", rules}, gdl::Notation::automatic));
  const AgentSpec spec("alphabeta:book=" + file);
  spec.check_suits(player.game->traits());
  std::filesystem::remove(file);
  EXPECT_NE(spec.with("depth", "2").create({*player.game}), nullptr);
}

}  // namespace
}  // namespace ludex::test
