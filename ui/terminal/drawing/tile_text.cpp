#include "ui/terminal/drawing/tile_text.h"

#include <algorithm>
#include <cmath>

namespace ludex::terminal {
namespace {

using scene::Piece;

// A face is 5 by 3, about its centre, and tiles lie a column apart.
constexpr int half_width = 2;
constexpr int pitch = 6;
constexpr int height = 3;

int rounded(double value) { return static_cast<int>(std::lround(value)); }
int offset(double cells, int size, int most) { return std::clamp(rounded(cells * size), -most, most); }

void draw_region(const scene::Region& region, int row, int column, Canvas& canvas) {
  const auto put = [&](int down, int across, std::string_view text) {
    canvas.put(row + down, column + across, text, region.colour);
  };
  const auto has = [&](char side) { return region.sides.find(side) != std::string::npos; };
  if (region.is_path) {
    if (has('n')) put(-1, 0, "|");
    if (has('s')) put(1, 0, "|");
    if (has('w')) put(0, -half_width, "--");
    if (has('e')) put(0, 1, "--");
    put(0, 0, region.sides == "ns" ? "|" : region.sides == "ew" ? "-" : "+");
    return;
  }
  for (const auto& [side, down] : {std::pair('n', -1), std::pair('s', 1)}) {
    if (!has(side)) continue;
    put(down, -1, "###");
    if (has('w')) put(down, -half_width, "#");
    if (has('e')) put(down, half_width, "#");
  }
  if (has('w')) put(0, -half_width, "#");
  if (has('e')) put(0, half_width, "#");
  // Sides of one area meet in the middle, which tells them from two areas.
  if (region.sides.size() < 2) return;
  put(0, 0, "#");
  if (has('w')) put(0, -1, "#");
  if (has('e')) put(0, 1, "#");
}

void draw_piece(const Piece& piece, int row, int column, Legend& legend, Canvas& canvas) {
  if (piece.shape != "tile" && piece.regions.empty()) {
    // There is room only for one letter, so pieces that look alike share it.
    Piece plain = piece;
    if (piece.label.empty())
      plain.name = piece.shape == "meeple" || piece.shape == "disc" ? piece.colour : piece.shape;
    const std::string mark =
        piece.shape == "spot" ? piece.label : legend.mark(plain.name.empty() ? piece : plain);
    const int overhang = std::max(static_cast<int>(width_of(mark)) - 1, 0);
    const int across = std::min(offset(piece.dx, pitch, half_width), half_width + 1 - overhang);
    return canvas.put(row - offset(piece.dy, height, 1), column + across, mark, piece.colour, true);
  }
  for (int down = -1; down <= 1; ++down) canvas.put(row + down, column - half_width, ".....", piece.colour);
  for (const scene::Region& region : piece.regions) draw_region(region, row, column, canvas);
  for (const Piece& emblem : piece.emblems) draw_piece(emblem, row, column, legend, canvas);
}

}  // namespace

std::string draw_tile_board(const scene::Board& board, Legend& legend, const Style& style) {
  Canvas canvas(style);
  const int left = rounded(std::ranges::min(board.cells, {}, &scene::Cell::x).x) * pitch;
  const int bottom = -rounded(std::ranges::min(board.cells, {}, &scene::Cell::y).y) * height;
  for (const scene::Cell& cell : board.cells) {
    const int row = -rounded(cell.y) * height;
    const int column = rounded(cell.x) * pitch;
    if (cell.pieces.empty()) canvas.put(row, column - 1, "[ ]", "faint");
    for (const Piece& piece : cell.pieces) draw_piece(piece, row, column, legend, canvas);
    const std::string x = std::to_string(rounded(cell.x));
    const std::string y = std::to_string(rounded(cell.y));
    canvas.put(bottom + 2, column + 1 - static_cast<int>(x.size()), x, "faint");
    canvas.put(row, left - half_width - 1 - static_cast<int>(y.size()), y, "faint");
  }
  return canvas.lines();
}

std::string draw_tiles(const std::vector<std::pair<Piece, std::string>>& tiles, Legend& legend,
                       const Style& style) {
  Canvas canvas(style);
  int row = 0;
  int column = 0;
  for (const auto& [piece, caption] : tiles) {
    const int room = std::max(pitch, static_cast<int>(width_of(caption))) + 2;
    if (column > 0 && column + room > static_cast<int>(style.width)) {
      row += height + 2;
      column = 0;
    }
    draw_piece(piece, row, column + half_width, legend, canvas);
    canvas.put(row + 2, column, caption);
    column += room;
  }
  return canvas.lines();
}

}  // namespace ludex::terminal
