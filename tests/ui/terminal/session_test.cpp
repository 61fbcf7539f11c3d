#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

// Each test runs in an empty folder, where a match that is left gets saved.
class Play : public testing::Test {
 protected:
  Play() { fs::current_path(folder_.path("")); }
  ~Play() override {
    std::error_code ignored;
    fs::current_path(before_, ignored);
  }

  static Outcome play(std::vector<std::string> arguments, std::istream& in, bool on_a_terminal = false) {
    arguments.insert(arguments.begin(), "play");
    arguments.insert(arguments.end(), {"--iterations", "200", "--seed", "1", "--engine", "relational"});
    std::ostringstream out;
    std::ostringstream err;
    Console console{out, err, false, &in, on_a_terminal, on_a_terminal};
    const int status = app::run_command_line(std::move(arguments), console);
    return {status, out.str(), err.str()};
  }

  static Outcome play(std::vector<std::string> arguments, const std::string& typed,
                      bool on_a_terminal = false) {
    std::istringstream in(typed);
    return play(std::move(arguments), in, on_a_terminal);
  }

  static std::vector<Json> events(const Outcome& outcome, const std::string& name) {
    std::vector<Json> lines = outcome.json_lines();
    std::erase_if(lines, [&](const Json& line) { return line["event"] != name; });
    return lines;
  }

  static std::vector<std::string> players(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "tic_tac_toe");
    arguments.emplace_back("--json");
    const Json seats = events(play(arguments, ""), "start").at(0)["players"];
    return {seats["x"], seats["o"]};
  }

  fs::path before_ = fs::current_path();
  TemporaryFolder folder_;
};

TEST_F(Play, JsonCarriesTheGamesOwnWords) {
  const Outcome game = play({"kuhn_poker", "human", "human", "--json"}, "bet\nfold\n");
  EXPECT_EQ(events(game, "start").at(0)["name"], "Kuhn poker");
  EXPECT_EQ(events(game, "turn").at(1)["prompt"], "Call the bet, or fold.");
  EXPECT_EQ(events(game, "turn").at(1)["legal"][0]["label"], "call");
  EXPECT_EQ(events(game, "step").at(1)["log"], Json::array({"Second is dealt a card."}));
  EXPECT_EQ(events(game, "over").at(0)["result"], "Second folded.");
}

TEST_F(Play, AGameWithoutTextIsExplainedByItsCommentAndItsBoard) {
  const Outcome game =
      play({rulesets_folder() / "tic_tac_toe.kif", "human", "human"}, "1 1\n2 1\n1 2\n2 2\n1 3\n");
  EXPECT_THAT(game.out, HasSubstr("x and o take turns to mark a free square"));
  EXPECT_THAT(game.out, HasSubstr("decided by: 1 1, 1 2, 1 3"));
  EXPECT_THAT(game.out, HasSubstr("X has 3 in a line."));
}

TEST_F(Play, SeatsPeopleAndAgentsInAnyRoles) {
  EXPECT_THAT(players({}), ElementsAre("human", "auto"));
  EXPECT_THAT(players({"flat"}), ElementsAre("human", "flat"));
  EXPECT_THAT(players({"flat", "Human"}), ElementsAre("flat", "human"));
  EXPECT_THAT(players({"--role", "O", "--agent", "random"}), ElementsAre("random", "human"));
  EXPECT_THAT(players({"--role", "o", "flat"}), ElementsAre("flat", "human"));
  EXPECT_THAT(players({"flat", "random"}), ElementsAre("flat", "random"));
  EXPECT_EQ(play({"tic_tac_toe", "human", "human", "flat"}, "").status, 2);
  EXPECT_EQ(play({"tic_tac_toe", "--role", "z"}, "").status, 2);
  EXPECT_THAT(play({"kuhn_poker", "mcts"}, "").err, HasSubstr("mcts cannot play this game"));
}

TEST_F(Play, TwoPeoplePlayToTheEndInEitherSyntaxWithoutColour) {
  const Outcome game =
      play({"tic_tac_toe", "human", "human"}, "\xEF\xBB\xBFMARK(1, 1)\r\n(mark 2 1)\n1 2\n\n mark 2 2\n1\n");
  EXPECT_EQ(game.status, 0);
  EXPECT_THAT(game.out, HasSubstr("  3  X  .  .\n  2  X  O  .\n  1  X  O  .\n     1  2  3\n"));
  EXPECT_THAT(game.out, HasSubstr("The game is over: x wins. Goals: x 100, o 0."));
  EXPECT_THAT(game.out, Not(HasSubstr("\x1B")));
  EXPECT_TRUE(fs::is_empty("."));
}

TEST_F(Play, AMistypedMoveChangesNothingAndAHintFindsTheWin) {
  const Outcome game =
      play({"tic_tac_toe", "human", "human", "--json"}, "1 1\n2 1\n1 2\n2 2\nmrak 3 3\nhint\n");
  EXPECT_EQ(events(game, "error").at(0)["nearest"][0]["move"], "(mark 3 3)");
  EXPECT_EQ(events(game, "hint").at(0)["move"], "(mark 1 3)");
  EXPECT_EQ(events(game, "turn").back()["step"], 4);
}

TEST_F(Play, WhyExplainsAnIllegalMoveByItsLabel) {
  const Outcome game = play({"backgammon", "human", "human"}, "why 2/1\n");
  EXPECT_THAT(game.out, HasSubstr("move(2, 1) is not legal for"));
  EXPECT_THAT(play({"tic_tac_toe", "human", "human"}, "1 1\nmark 1 1\nwhy\n").out,
              HasSubstr("mark(1, 1) is not legal for o after 1 step\n  "));
}

TEST_F(Play, ZonesHaveTheirOwnNamesAndNoPlayerHasTheColourOfATile) {
  folder_.write("tiles.gdl", R"(role(ann)  role(bob)
    var tile(1..2) : {red, blue}
    var wall(1..2) : {red, blue}
    init(tile(1, red))  init(tile(2, blue))
    phase play by ann { legal(take(F)) :- tile(F)  legal(wait)  take(F) :: wall(F) := tile(F) & ~tile(F) }
    terminal :- ~tile(_)
    goal(P, 50) :- role(P)
    advice {
      display(cell(spot(F), F, 1)) :- F in 1..2
      display(piece(spot(F), C)) :- wall(F, C)
      display(zone(heap(1..2)))  display(piece(heap(F), C)) :- tile(F, C)
      display(zone(rack(P, 1), P, 1)) :- role(P)
    })");
  EXPECT_THAT(play({"tiles.gdl"}, "take 1\n").out,
              HasSubstr("\nbob:\n  rack 1: empty\nheap 1: empty\nheap 2: blue\n"));
}

TEST_F(Play, UndoTakesBackTheAgentsReplyTooAndWorksAfterTheEnd) {
  const Outcome game = play({"tic_tac_toe", "--json"}, "undo\n2 2\nundo\n");
  EXPECT_EQ(events(game, "error").at(0)["message"], "There is no move to take back.");
  EXPECT_EQ(events(game, "turn").back()["legal"].size(), 9);
  const Outcome ended = play({"tic_tac_toe", "human", "human", "--json"}, "1 1\n2 1\n1 2\n2 2\n1 3\nu\n");
  EXPECT_EQ(events(ended, "over").size(), 1);
  EXPECT_EQ(events(ended, "turn").back()["step"], 4);
}

TEST_F(Play, TheEndOfInputSavesAndResumingNeverOverwritesOtherSteps) {
  const std::vector<std::string> resume = {"tic_tac_toe", "human", "human", "--resume",
                                           "tic_tac_toe-1.moves"};
  EXPECT_THAT(play({"tic_tac_toe", "human", "human"}, "1 1").out, HasSubstr("--resume tic_tac_toe-1.moves"));
  play(resume, "2 2\nquit\n3 3\n");
  EXPECT_THAT(folder_.read("tic_tac_toe-1.moves"), EndsWith("\n((mark 1 1))\n((mark 2 2))\n"));
  play(resume, "undo\n3 3\n");
  EXPECT_THAT(folder_.read("tic_tac_toe-1.moves"), EndsWith("((mark 2 2))\n"));
  EXPECT_THAT(folder_.read("tic_tac_toe-2.moves"), EndsWith("\n((mark 1 1))\n((mark 3 3))\n"));
}

TEST_F(Play, RefusesToSaveOverAnotherFile) {
  folder_.write("notes", "keep me");
  const Outcome game = play({"tic_tac_toe"}, "1\nsave notes\nsave no/folder\nsave My Game\n");
  EXPECT_THAT(game.out, HasSubstr("notes is there already"));
  EXPECT_THAT(game.out, HasSubstr("cannot write no/folder"));
  EXPECT_EQ(play({"tic_tac_toe", "--save", "notes"}, "").status, 1);
  EXPECT_EQ(folder_.read("notes"), "keep me");
  EXPECT_EQ(run({"replay", "tic_tac_toe", "My Game", "--json"}).json_lines().size(), 3);
}

// Its text, and then Ctrl-C in place of a further line.
class InterruptedInput : public std::stringbuf {
 public:
  using std::stringbuf::stringbuf;

 private:
  int_type underflow() override {
    if (std::stringbuf::underflow() == traits_type::eof() && !std::exchange(raised_, true)) {
      std::raise(SIGINT);
      str("3 3\n");
    }
    return std::stringbuf::underflow();
  }

  bool raised_ = false;
};

TEST_F(Play, CtrlCSavesTheMatch) {
  const auto former = std::signal(SIGINT, SIG_DFL);
  InterruptedInput typed("1 1\n");
  std::istream in(&typed);
  EXPECT_EQ(play({"tic_tac_toe", "human", "human"}, in).status, 0);
  EXPECT_THAT(folder_.read("tic_tac_toe-1.moves"), EndsWith("\n((mark 1 1))\n"));
  std::signal(SIGINT, former);
}

TEST_F(Play, AFaultOfTheRulesEndsPlayWithTheMatchSaved) {
  folder_.write("trap.kif",
                R"((role solo) (init a) (<= (legal solo on) (true a)) (<= (legal solo in) (true a))
    (<= (legal solo off) (true b)) (<= (next b) (true a)) (<= terminal (true c)) (goal solo 0))");
  const Outcome game = play({"trap.kif"}, "on\n");
  EXPECT_EQ(game.status, 1);
  EXPECT_THAT(game.err, HasSubstr("step 2"));
  EXPECT_THAT(folder_.read("trap-1.moves"), EndsWith("(on)\n"));
}

constexpr std::string_view secret_coin = R"(
  role(north)  role(south)
  var coin : {heads, tails}
  var said(role)
  phase tossing by random {
    legal(toss({heads, tails}))
    toss(Side) :: coin := Side & goto(first)
  }
  phase first by north { legal(say({yes, no}))  say(_) :: said(north) & goto(second) }
  phase second by south { legal(say({yes, no}))  say(_) :: said(south) }
  hide toss(_)
  show toss(_) to north
  terminal :- said(south)
  goal(P, 50) :- role(P))";

TEST_F(Play, WhatARoleIsShownDoesNotDependOnWhatItCannotKnow) {
  folder_.write("coin.gdl", secret_coin);
  const auto shown = [&](const std::string& side, const std::string& role, const std::string& format) {
    folder_.write("start", "((toss " + side + "))");
    const Outcome game = play({"coin.gdl", "--role", role, "--agent", "random", "--resume", "start", format},
                              "hint\nlog\nboard\nmoves\nsay yes\nlog\n");
    EXPECT_EQ(game.status, 0) << game.err;
    return game.out;
  };
  for (const std::string format : {"--json", "--threads=1"}) {
    EXPECT_EQ(shown("heads", "south", format), shown("tails", "south", format));
    EXPECT_THAT(shown("tails", "north", format), HasSubstr("toss tails"));
  }
}

TEST_F(Play, PeopleWhoShareAScreenHaveItWipedBetweenThem) {
  folder_.write("coin.gdl", secret_coin);
  folder_.write("start", "((toss tails))");
  const std::string out = play({"coin.gdl", "human", "human", "--resume", "start"}, "\nsay no\n\n", true).out;
  const std::size_t wipe = out.find("\x1B[2J\x1B[3J");
  ASSERT_NE(wipe, std::string::npos);
  EXPECT_THAT(out.substr(0, wipe), HasSubstr("tails"));
  EXPECT_THAT(out.substr(wipe), HasSubstr("Only south should look now"));
  EXPECT_THAT(out.substr(wipe), HasSubstr("north: say no"));
  EXPECT_THAT(out.substr(wipe), Not(HasSubstr("tails")));

  const std::string at_once = play({"rock_paper_scissors", "human", "human"}, "1\n", true).out;
  EXPECT_THAT(at_once, HasSubstr("\x1B[2J"));
}

}  // namespace
}  // namespace ludex::test
