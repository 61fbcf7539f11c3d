#include "ui/terminal/drawing/scene_text.h"

#include <gmock/gmock.h>

namespace ludex::test {
namespace {

using scene::Board;
using scene::Cell;
using scene::Piece;
using terminal::Legend;
using terminal::Style;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Piece piece(const std::string& name, const std::string& colour = "", int count = 1) {
  return {.id = name, .colour = colour, .name = name, .count = count};
}

Cell cell(double x, double y, const std::string& name, std::vector<Piece> pieces = {}) {
  return {.id = name, .x = x, .y = y, .name = name, .pieces = std::move(pieces)};
}

std::string drawn(const scene::Scene& scene, const Style& style = {}) {
  Legend legend;
  return draw_scene(scene, {"north", "south"}, legend, style);
}

std::string drawn(const Board& board, const Style& style = {}) {
  scene::Scene scene;
  scene.boards = {board};
  return drawn(scene, style);
}

TEST(SceneText, PiecesWithOneInitialGetDifferentMarksAndSquaresGetHeadings) {
  const Board board{
      .cells = {cell(1, 1, "a 1", {piece("black")}), cell(2, 1, "b 1", {piece("blue")}), cell(2, 2, "b 2")}};
  EXPECT_THAT(drawn(board), StartsWith("  2     .\n"
                                       "  1  B  L\n"
                                       "     a  b\n\n"
                                       "  B black   L blue\n"));
}

TEST(SceneText, AGraphHasItsLinksAndTheNamesOfItsEmptyCells) {
  const Board board{.kind = Board::Kind::graph,
                    .cells = {cell(0, 0, "7"), cell(1, 0, "8", {piece("x")}), cell(0, 1, "9")},
                    .links = {{0, 1}, {0, 2}}};
  EXPECT_THAT(drawn(board), StartsWith("  9\n"
                                       "  |\n"
                                       "  7-----X\n"));
}

TEST(SceneText, ATallPileOnATrackEndsInItsCount) {
  const Board board{.kind = Board::Kind::track,
                    .cells = {cell(1, 0, "1", {piece("red", "red", 12)}), cell(1, 2, "2")}};
  EXPECT_THAT(drawn(board), HasSubstr("  12\n   R\n   R\n   R\n   R\n   1\n"));
}

TEST(SceneText, ATileShowsItsAreasAndPaths) {
  Piece tile = piece("tile");
  tile.regions = {{true, "white", "ew"}, {false, "sand", "n"}};
  EXPECT_THAT(drawn(Board{.kind = Board::Kind::tiles, .cells = {cell(0, 0, "0 0", {tile})}}),
              StartsWith("    .###.\n"
                         "  0 -----\n"
                         "    .....\n"));
}

TEST(SceneText, CellsThatLieFarApartAreListed) {
  const Board board{.cells = {cell(-9000, 0, "here", {piece("ship")}), cell(9000, 9000, "there")}};
  EXPECT_EQ(drawn(board), "  here: ship\n\n");
}

TEST(SceneText, ZonesWrapAndTheAuthorsTextCannotControlTheTerminal) {
  scene::Scene scene;
  scene.counters = {{1, "life", "20"}};
  scene.zones = {{.id = "z",
                  .title = "hand",
                  .owner = 1,
                  .pieces = {piece("bolt", "red", 2), piece("a\x1B[2Jb")},
                  .face_down = 3}};
  EXPECT_EQ(drawn(scene, {false, 30}), "south: life 20\n  hand: bolt x2, a [2Jb,\n        3 face down\n");
  EXPECT_THAT(drawn(scene, {true, 30}), HasSubstr("\x1B[38;5;160mbolt\x1B[m x2, a [2Jb,\n"));
  EXPECT_THAT(drawn(scene, {true, 30}), Not(HasSubstr("\x1B[2J")));
}

}  // namespace
}  // namespace ludex::test
