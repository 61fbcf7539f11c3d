#include <fmt/format.h>
#include <gmock/gmock.h>

#include "learn/train/design/board_choice.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> board_of(const Player& player) {
  return train::choose_board(*player.game, train::GameSample(*player.machine));
}

TEST(Chains, TheBoardAndItsSidesComeFromTheRules) {
  const auto shape_of = [](const Player& player) {
    const net::StoneBoard board(board_of(player), *player.game->traits().terms);
    std::vector<std::size_t> sizes = {board.cell_names.size(), board.owner_names.size(),
                                      board.cells_of_moves.size()};
    for (const std::vector<net::StoneBoard::Cell>& side : board.sides) sizes.push_back(side.size());
    return sizes;
  };
  EXPECT_THAT(shape_of(bundled("hex", {{"size", "5"}})), testing::ElementsAre(25, 2, 25, 5, 5, 5, 5));
  EXPECT_THAT(shape_of(bundled("y", {{"size", "7"}})), testing::ElementsAre(28, 2, 28, 7, 7, 7));
  // Its middle cell has fewer neighbours too.
  EXPECT_THAT(shape_of(bundled("poly_y")), testing::ElementsAre(106, 2, 106, 7, 7, 7, 7, 7));
  const Player coloured(R"((role a) (role b) (init (turn a)) (other a b) (other b a)
    (after 1 2) (after 2 3) (after 3 4) (<= (line ?n) (after ?n ?m)) (line 4)
    (<= (link east ?x ?y ?u ?y) (after ?x ?u) (line ?y)) (<= (link north ?x ?y ?x ?v) (after ?y ?v) (line ?x))
    (<= (link across ?x ?v ?u ?y) (after ?x ?u) (after ?y ?v))
    (<= (near ?x ?y ?u ?v) (or (link ?d ?x ?y ?u ?v) (link ?d ?u ?v ?x ?y)))
    (<= (full ?x ?y) (true (on ?p ?x ?y))) (<= (legal ?p wait) (role ?p) (not (true (turn ?p))))
    (<= (legal ?p (put ?p ?x ?y)) (true (turn ?p)) (line ?x) (line ?y) (not (full ?x ?y)))
    (<= (next (on ?p ?x ?y)) (or (true (on ?p ?x ?y)) (does ?p (put ?p ?x ?y))))
    (<= (next (turn ?q)) (true (turn ?p)) (other ?p ?q))
    (<= (reach 1 ?y) (true (on a 1 ?y))) (<= (reach ?u ?v) (reach ?x ?y) (near ?x ?y ?u ?v) (true (on a ?u ?v)))
    (<= won (reach 4 ?y)) (<= open (line ?x) (line ?y) (not (full ?x ?y))) (<= terminal (not open))
    (<= (goal a 100) won) (<= (goal a 0) (not won)) (<= (goal b 0) won) (<= (goal b 100) (not won)))",
                        circuit_runners().front());
  EXPECT_THAT(shape_of(coloured), testing::ElementsAre(16, 2, 32, 4, 4, 4, 4));
  EXPECT_THAT(board_of(bundled("reversi", {{"size", "6"}})), IsEmpty());
  EXPECT_THAT(board_of(bundled("connect_four")), IsEmpty());
}

class HexChains : public testing::Test {
 protected:
  State with(const std::string& black, const std::string& white) {
    std::vector<Term> facts = hex.game->initial_state().facts();
    for (const auto& [cells, owner] : {std::pair(black, "black"), std::pair(white, "white")}) {
      for (std::size_t at = 0; at < cells.size(); at += 3)
        facts.push_back(
            hex.parse(fmt::format("(stone (at {} {}) {})", cells[at], cells[at + 1], owner)).front());
    }
    return State(facts, hex.game->traits().vocabulary.get());
  }

  // Of black's between south and north, whose name is that of the one goal that a whole column closes.
  std::string gap(const std::string& black, const std::string& white = "") {
    for (const std::size_t tuple : chains.tuples_in(with(black, white).view())) {
      const std::string text = hex.text({chains.tuples()[tuple]});
      if (text.starts_with("(@gap2 black " + goal)) return text.substr(text.size() - 2, 1);
    }
    return "none";
  }

  std::string closed_goal() {
    for (const std::size_t tuple :
         chains.tuples_in(with("41 42 43 44 45 46 47", "31 32 33 34 35 36 37 51 52 53 54 55 56 57").view())) {
      const std::string text = hex.text({chains.tuples()[tuple]});
      if (text.starts_with("(@gap2 black") && text.ends_with(" 0)")) return text.substr(13, 4);
    }
    return "none";
  }

  std::vector<std::string> marks(const State& state, const std::string& move) {
    reader->mark_moves(state.view());
    std::vector<std::string> texts;
    for (const std::uint32_t mark : reader->marks_of(hex.parse(move).front()))
      texts.push_back(hex.text({chains.marks()[mark]}));
    return texts;
  }

  Player hex = bundled("hex", {{"size", "7"}});
  net::Chains chains{hex.game->traits(), board_of(hex)};
  std::unique_ptr<net::Chains::Reader> reader = chains.make_reader();
  std::string goal = closed_goal();
};

TEST_F(HexChains, AGapCountsTheStonesThatVirtualConnectionsLack) {
  EXPECT_EQ(gap(""), "3");
  EXPECT_EQ(gap("52 44 36"), "0");
  EXPECT_EQ(gap("52 44 36", "43"), "1");
  // From the third row there are two ways to the side, even past one stone.
  EXPECT_EQ(gap("43 44 45 46"), "0");
  EXPECT_EQ(gap("43 44 45 46", "51"), "0");
  EXPECT_EQ(gap("43 44 45 46", "41 51"), "1");
  EXPECT_EQ(gap("52 36", "14 24 34 44 54 64 74"), "none");
}

TEST_F(HexChains, TheMoveThatMendsABridgeIsMarked) {
  const State cut = with("52 44 36", "43 62 63 54 42 33");
  EXPECT_THAT(marks(cut, "(place 5 3)"),
              testing::IsSupersetOf({"(@only2 black " + goal + " 1)", std::string("(@mends black)")}));
  EXPECT_THAT(marks(cut, "(place 1 1)"), Not(Contains(ContainsRegex("mends black|black " + goal))));
  EXPECT_THAT(marks(cut, "(place 3 5)"), Contains("(@carrier black)"));
}

TEST(Chains, ADamagedBoardIsRefused) {
  TermStore terms;
  EXPECT_THROW(net::StoneBoard({"(link a)"}, terms), InputError);
  std::vector<std::string> sides;
  for (int side = 0; side < 7; ++side) sides.push_back(fmt::format("(side {} a)", side));
  EXPECT_THROW(net::StoneBoard(sides, terms), InputError);
}

}  // namespace
}  // namespace ludex::test
