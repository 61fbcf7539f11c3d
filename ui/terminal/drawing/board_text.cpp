#include "ui/terminal/drawing/board_text.h"

#include <algorithm>
#include <cmath>

#include "ui/terminal/drawing/tile_text.h"

namespace ludex::terminal {
namespace {

using scene::Board;
using scene::Cell;
using scene::Piece;

constexpr int tallest_pile = 5;
// A board whose cells lie further apart than this is listed, not drawn.
constexpr double widest_spread = 200;

int nearest(double value) { return static_cast<int>(std::floor(value + 0.5)); }
int length_of(std::string_view text) { return static_cast<int>(width_of(text)); }

// Over a point of a track.
std::string caption_of(const Cell& cell) {
  if (!cell.label.empty()) return cell.label;
  return cell.shape == "ridge" ? "bar" : cell.shape == "tray" ? "off" : last_word(cell.name);
}

// From names such as "3 5", if each column's agree in their first word and each row's in their second.
Board with_headings(Board board) {
  if (board.kind != Board::Kind::squares || !board.columns.empty() || !board.rows.empty()) return board;
  std::map<double, std::string> columns;
  std::map<double, std::string> rows;
  for (const Cell& cell : board.cells) {
    const std::string row = last_word(cell.name);
    const std::string column = last_word(cell.name.substr(0, cell.name.rfind(' ')));
    if (columns.try_emplace(cell.x, column).first->second != column ||
        rows.try_emplace(cell.y, row).first->second != row)
      return board;
  }
  for (const auto& [x, text] : columns) board.columns.push_back({x, text});
  for (const auto& [y, text] : rows) board.rows.push_back({y, text});
  return board;
}

struct Mark {
  std::string text;
  std::string colour;
  bool filled = false;
};

class BoardDrawer {
 public:
  BoardDrawer(const Board& board, Legend& legend, const Style& style)
      : board_(board), legend_(legend), canvas_(style) {
    for (std::size_t cell = 0; cell < board.cells.size(); ++cell) marks_.push_back(marks_of(cell));
  }

  std::string run() {
    switch (board_.kind) {
      case Board::Kind::squares: draw_grid(1, 1); break;
      case Board::Kind::hexes: draw_grid(2, scene::hex_row_height); break;
      case Board::Kind::track: draw_track(); break;
      default: draw_graph();
    }
    return canvas_.lines();
  }

 private:
  std::vector<Mark> marks_of(std::size_t index) {
    const Cell& cell = board_.cells[index];
    std::vector<Mark> marks;
    for (const Piece& piece : cell.pieces)
      marks.push_back(
          {(piece.count > 1 ? std::to_string(piece.count) : "") + legend_.mark(piece), piece.colour, true});
    if (!marks.empty()) return marks;
    std::string colour = cell.colour.empty() ? "faint" : cell.colour;
    for (const scene::BoardSide& side : board_.sides) {
      if (!side.colour.empty() && std::ranges::count(side.cells, index) > 0) colour = side.colour;
    }
    if (cell.shape == "point" || (cell.shape == "blank" && cell.label.empty()))
      return {{cell.shape == "point" ? "+" : " ", colour}};
    const bool has_headings =
        board_.kind != Board::Kind::graph && (!board_.columns.empty() || !board_.rows.empty());
    return {{!cell.label.empty() ? cell.label : has_headings ? "." : last_word(cell.name), colour}};
  }

  static int length(const std::vector<Mark>& marks) {
    int total = 0;
    for (const Mark& mark : marks) total += length_of(mark.text);
    return total;
  }

  void put_centred(int row, int centre, const std::vector<Mark>& marks) {
    int column = centre - length(marks) / 2;
    for (const Mark& mark : marks) {
      canvas_.put(row, column, mark.text, mark.colour, mark.filled);
      column += length_of(mark.text);
    }
  }

  // Neighbours in a row are `steps` places apart.
  void draw_grid(int steps, double row_height) {
    int widest = 1;
    for (const std::vector<Mark>& marks : marks_) widest = std::max(widest, length(marks));
    for (const scene::Heading& heading : board_.columns) widest = std::max(widest, length_of(heading.text));
    const int pitch = steps == 1 ? std::max(widest + 1, 3) : std::max(widest / 2 + 1, 2);
    const auto column_at = [&](double x) { return nearest(x * steps) * pitch; };
    const auto row_at = [&](double y) { return -nearest(y / row_height); };

    std::map<int, int> starts;  // of each row
    for (std::size_t index = 0; index < marks_.size(); ++index) {
      const int row = row_at(board_.cells[index].y);
      const int column = column_at(board_.cells[index].x);
      put_centred(row, column, marks_[index]);
      starts[row] = starts.contains(row) ? std::min(starts[row], column) : column;
    }
    const int left = column_at(std::ranges::min(board_.cells, {}, &Cell::x).x);
    for (const auto& [y, text] : board_.rows) {
      const int start = steps > 1 && starts.contains(row_at(y)) ? starts[row_at(y)] : left;
      canvas_.put(row_at(y), start - widest / 2 - 2 - length_of(text), text, "faint");
    }
    // The columns of hexes slant, so their headings go where the next row would be.
    for (const auto& [x, text] : board_.columns)
      put_centred(starts.rbegin()->first + 1, column_at(x) - (steps - 1) * pitch, {{text, "faint"}});
  }

  // At the smallest scale at which no two cells touch.
  void draw_graph() {
    const bool lined = board_.kind == Board::Kind::graph && !board_.links.empty();
    std::vector<std::pair<int, int>> places;
    for (int tenths = lined ? 20 : 11; tenths < 60; ++tenths) {
      places.clear();
      for (const Cell& cell : board_.cells)
        places.emplace_back(-nearest(cell.y * tenths / 10), nearest(cell.x * tenths * (lined ? 0.3 : 0.42)));
      if (!any_touch(places)) break;
    }
    for (const auto& [a, b] : board_.links) {
      if (lined) draw_link(places[a], places[b]);
    }
    for (std::size_t index = 0; index < places.size(); ++index)
      put_centred(places[index].first, places[index].second, marks_[index]);
  }

  // With room for a cell's name, so that the scale does not change as pieces cover them.
  [[nodiscard]] bool any_touch(const std::vector<std::pair<int, int>>& places) const {
    std::set<std::pair<int, int>> covered;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const int room = std::max(length(marks_[index]), length_of(last_word(board_.cells[index].name)));
      for (int offset = 0; offset <= room; ++offset) {
        if (!covered.emplace(places[index].first, places[index].second - room / 2 + offset).second)
          return true;
      }
    }
    return false;
  }

  void draw_link(std::pair<int, int> from, std::pair<int, int> to) {
    const int down = to.first - from.first;
    const int across = to.second - from.second;
    const char* stroke = down == 0 ? "-" : across == 0 ? "|" : (down > 0) == (across > 0) ? "\\" : "/";
    const int count = std::abs(down != 0 ? down : across);
    for (int step = 1; step < count; ++step) {
      canvas_.put(from.first + down * step / count, from.second + nearest(1.0 * across * step / count),
                  stroke, "faint");
    }
  }

  // Piles grow from the two outer rows towards each other. A taller one ends in its count.
  void draw_track() {
    const auto [lowest, highest] = std::ranges::minmax(board_.cells, {}, &Cell::y);
    std::map<double, int> columns;
    for (const Cell& cell : board_.cells)
      columns[cell.x] = std::max({columns[cell.x], length_of(caption_of(cell)), 1});
    int next = 0;
    for (auto& [x, column] : columns) {
      const int room = column + 2;
      column = next + room / 2;
      next += room;
    }
    for (std::size_t index = 0; index < board_.cells.size(); ++index) {
      const Cell& cell = board_.cells[index];
      const int column = columns[cell.x];
      if (cell.y != lowest.y && cell.y != highest.y) {
        if (!cell.pieces.empty()) put_centred(0, column, marks_[index]);
        continue;
      }
      const int inwards = cell.y == highest.y ? 1 : -1;
      int row = -inwards * (tallest_pile + 1);
      put_centred(row, column, {{caption_of(cell), "faint"}});
      if (cell.pieces.empty()) put_centred(row + inwards, column, {{".", "faint"}});
      for (const Mark& mark : pile_on(cell)) put_centred(row += inwards, column, {mark});
    }
  }

  std::vector<Mark> pile_on(const Cell& cell) {
    const int room = std::max(1, tallest_pile / std::max(1, static_cast<int>(cell.pieces.size())));
    std::vector<Mark> pile;
    for (const Piece& piece : cell.pieces) {
      pile.insert(pile.end(), std::min(piece.count, room), {legend_.mark(piece), piece.colour, true});
      if (piece.count > room)
        pile.back().text = std::to_string(piece.count) + (room == 1 ? pile.back().text : "");
    }
    return pile;
  }

  const Board& board_;
  Legend& legend_;
  Canvas canvas_;
  std::vector<std::vector<Mark>> marks_;  // for each cell
};

// Such as "red sides: top, bottom".
std::string describe_sides(const Board& board, const Style& style) {
  const auto [left, right] = std::ranges::minmax(board.cells, {}, &Cell::x);
  const auto [bottom, top] = std::ranges::minmax(board.cells, {}, &Cell::y);
  std::map<std::string, std::vector<std::string>> by_colour;
  for (const scene::BoardSide& side : board.sides) {
    double across = 0;
    double up = 0;
    for (const std::size_t cell : side.cells) {
      across += board.cells[cell].x - (left.x + right.x) / 2;
      up += board.cells[cell].y - (bottom.y + top.y) / 2;
    }
    const bool is_beside = std::abs(across) > std::abs(up);
    by_colour[side.colour].emplace_back(is_beside ? (across < 0 ? "left" : "right")
                                                  : (up < 0 ? "bottom" : "top"));
  }
  std::string text;
  for (const auto& [colour, places] : by_colour) {
    if (!colour.empty() && places.size() > 1)
      text += style.flow("  " + style.ink(colour, colour) + " sides: ", places);
  }
  return text;
}

std::string describe_line(const Board& board, const Style& style) {
  std::vector<std::string> names;
  for (const Cell& cell : board.cells) {
    if (cell.decides) names.push_back(style.ink(cell.name));
  }
  return names.empty() ? "" : style.flow("  decided by: ", names);
}

bool is_too_spread(const Board& board) {
  const auto [left, right] = std::ranges::minmax(board.cells, {}, &Cell::x);
  const auto [bottom, top] = std::ranges::minmax(board.cells, {}, &Cell::y);
  return std::max(right.x - left.x, top.y - bottom.y) > widest_spread;
}

std::string list_cells(const Board& board, const Style& style) {
  std::vector<std::string> items;
  for (const Cell& cell : board.cells) {
    for (const Piece& piece : cell.pieces) items.push_back(style.ink(cell.name + ": " + piece.name));
  }
  return style.flow("  ", items);
}

}  // namespace

std::string draw_board(const Board& board, Legend& legend, const Style& style) {
  if (board.cells.empty()) return "";
  const std::string title = board.title.empty() ? "" : style.ink(board.title, "bold") + "\n";
  if (is_too_spread(board)) return title + list_cells(board, style);
  if (board.kind == Board::Kind::tiles) return title + draw_tile_board(board, legend, style);
  return title + BoardDrawer(with_headings(board), legend, style).run() + describe_sides(board, style) +
         describe_line(board, style);
}

}  // namespace ludex::terminal
