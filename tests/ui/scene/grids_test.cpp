#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/ui/scene/scenes.h"

namespace ludex::test {
namespace {

// A game for one that lasts ten steps, in which facts stay unless a move replaces them.
std::string solitaire(const std::string& rules) {
  return rules + " (role me) (init (step 0)) (goal me 100) (<= terminal (true (step 10))) " +
         repeat("(<= (next (step +)) (true (step #))) ", 10);
}

TEST(Grids, MarksLieOnTheirSquaresAndBlanksAreEmpty) {
  Viewed match(bundled_text("tic_tac_toe.kif"));
  const scene::Scene scene = match.play({"(mark 1 3) noop"}).open(1);
  ASSERT_EQ(scene.boards.size(), 1);
  EXPECT_EQ(scene.boards[0].cells.size(), 9);
  EXPECT_EQ(contents(scene, "cell 0 1 3"), "x");
  EXPECT_EQ(contents(scene, "cell 0 2 2"), "");
  EXPECT_EQ(clicks_of(scene, "mark 2 1"), "cell 0 2 1");
  ASSERT_EQ(scene.facts.size(), 1);
  EXPECT_EQ(scene.facts[0].name, "turn");
}

TEST(Grids, AMoveThatNamesAColumnTakesAnyOfItsSquares) {
  const scene::Scene scene = Viewed(bundled_text("connect_four.kif")).open(0);
  ASSERT_EQ(scene.boards.size(), 1);
  EXPECT_EQ(scene.boards[0].cells.size(), 42);
  EXPECT_THAT(clicks_of(scene, "drop 3"), testing::StartsWith("cell 0 3 1 | cell 0 3 2 | "));
}

TEST(Grids, CoordinatesMayBeLettersNestedAndNotFirst) {
  Viewed match(solitaire(R"(
    (file a) (file b) (file c) (rank r1) (rank r2) (rank r3) (rank r4)
    (init (on rook (square a r1)))
    (<= (legal me (go rook ?a ?b ?x ?y)) (true (on rook (square ?a ?b))) (file ?x) (rank ?y) (distinct ?x ?a))
    (<= (next (on rook (square ?x ?y))) (does me (go rook ?a ?b ?x ?y))))"));
  const scene::Scene scene = match.open(0);
  ASSERT_EQ(scene.boards.size(), 1);
  EXPECT_EQ(scene.boards[0].cells.size(), 12);
  EXPECT_EQ(contents(scene, "cell 0 a r1"), "rook");
  EXPECT_EQ(clicks_of(scene, "go rook a r1 c r4"), "cell 0 a r1, cell 0 c r4");
}

TEST(Grids, OneNameMayHoldBothCoordinates) {
  Viewed match(solitaire(R"(
    (spot a1) (spot a2) (spot a3) (spot b1) (spot b2) (spot b3) (spot c1) (spot c2) (spot c3) (init (at b2 rook))
    (<= (legal me (go ?to)) (spot ?to) (not (true (at ?to rook))))
    (<= (next (at ?to rook)) (does me (go ?to))))"));
  const scene::Scene scene = match.open(0);
  EXPECT_EQ(contents(scene, "cell 0 b 2"), "rook");
  EXPECT_EQ(clicks_of(scene, "go c1"), "cell 0 c 1");
}

TEST(Grids, HeapsOfCountersAreATable) {
  Viewed match(solitaire(R"(
    (heap a) (heap b) (heap c) (size 1) (size 2) (size 3) (size 4)
    (<= (init (holds ?h 4)) (heap ?h))
    (<= (legal me (set ?h ?n)) (heap ?h) (size ?n))
    (<= (next (holds ?h ?n)) (does me (set ?h ?n)))
    (<= (next (holds ?h ?n)) (true (holds ?h ?n)) (does me (set ?g ?m)) (distinct ?g ?h)))"));
  const scene::Scene scene = match.open(0);
  EXPECT_TRUE(scene.boards.empty());
  EXPECT_EQ(scene.facts.front(), (scene::FactTable{"holds", {{"a", "4"}, {"b", "4"}, {"c", "4"}}}));
  EXPECT_EQ(scene.moves.size(), 12);
}

TEST(Grids, AreFoundInTheReferenceGames) {
  const std::filesystem::path folder = shared_folder() / "corpus/gdl";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs " << folder;
  const std::map<std::string, std::size_t> squares = {
      {"breakthrough", 64}, {"connectFour", 48},        {"gomoku_15x15", 225}, {"minichess", 16},
      {"peg", 33},          {"nineBoardTicTacToe", 81}, {"sudoku", 81},        {"nim1", 0},
      {"blocks", 0},        {"ticTacToeParallel", 18},  {"eightPuzzle", 9},    {"kalaha6x2x4", 0}};
  for (const auto& [name, expected] : squares) {
    const scene::Scene scene =
        Viewed(std::string(gdl::Source::read(folder / (name + ".kif")).text())).open(0);
    std::size_t cells = 0;
    for (const scene::Board& board : scene.boards) cells += board.cells.size();
    EXPECT_EQ(cells, expected) << name;
  }
}

}  // namespace
}  // namespace ludex::test
