#include "ui/scene/advised/advised_board.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace ludex::scene {
namespace {

constexpr int longest_side = 100;
constexpr int furthest_cell = 10'000;

class BoardBuilder {
 public:
  explicit BoardBuilder(DisplayAdvice& advice) : advice_(advice), terms_(advice.terms()) {}

  AdvisedBoard run(std::optional<Role> viewer, LayoutCache& layouts) {
    choose_kind();
    for (const Term term : advice_.all(Word::grid)) add_grid(term);
    for (const Term term : advice_.all(Word::hex_rhombus)) add_hexes(term, false);
    for (const Term term : advice_.all(Word::hex_triangle)) add_hexes(term, true);
    for (const Term term : advice_.all(Word::cell)) add_cell(term);
    add_links();
    add_sides();
    place_graph(layouts);
    head_by_names();
    for (const Term term : advice_.all(Word::flip)) {
      if (const auto role = advice_.role(term, 0); role && role == viewer) board_.flip();
    }
    return {std::move(board_), std::move(cells_)};
  }

 private:
  void choose_kind() {
    const Term whole = terms_.symbol("board");
    board_.colour = advice_.name(Word::colour, whole);
    usual_shape_ = advice_.name(Word::shape, whole);
    const auto is_unplaced = [&](Term cell) { return terms_.arguments(cell).size() == 1; };
    if (std::ranges::any_of(advice_.all(Word::cell), is_unplaced)) board_.kind = Board::Kind::graph;
    if (!advice_.all(Word::hex_rhombus).empty() || !advice_.all(Word::hex_triangle).empty())
      board_.kind = Board::Kind::hexes;
    for (const Term term : advice_.all(Word::board)) {
      const std::vector<std::string>& kinds = board_kind_names();
      const auto kind = std::ranges::find(kinds, terms_.text(terms_.arguments(term)[0]));
      board_.kind = static_cast<Board::Kind>(kind - kinds.begin());
    }
  }

  [[nodiscard]] bool is_graph() const {
    return board_.kind == Board::Kind::graph || board_.kind == Board::Kind::mosaic;
  }

  bool add(Term name, int x, int y) {
    if (!cells_.try_emplace(name, board_.cells.size()).second) return false;
    Cell& cell = board_.cells.emplace_back();
    const bool hexes = board_.kind == Board::Kind::hexes;
    cell.id = "cell " + terms_.text(name);
    cell.x = hexes ? x + y / 2.0 : x;
    cell.y = hexes ? y * hex_row_height : y;
    cell.name = advice_.words(name);
    if (advice_.value(Word::label, name)) cell.label = cell.name;
    cell.shape = advice_.name(Word::shape, name);
    if (cell.shape.empty()) cell.shape = usual_shape_;
    cell.colour = advice_.name(Word::colour, name);
    return true;
  }

  void add_at(int x, int y) {
    add(terms_.compound(terms_.symbol("at"), std::array{integer_term(x), integer_term(y)}), x, y);
  }

  void add_grid(Term term) {
    const int width = advice_.number(term, 0, 1, longest_side).value_or(0);
    const int height = advice_.number(term, 1, 1, longest_side).value_or(0);
    for (int x = 1; x <= width; ++x) {
      board_.columns.push_back({static_cast<double>(x), std::to_string(x)});
      for (int y = 1; y <= height; ++y) add_at(x, y);
    }
    for (int y = 1; y <= height; ++y) board_.rows.push_back({static_cast<double>(y), std::to_string(y)});
  }

  void add_hexes(Term term, bool triangle) {
    const int size = advice_.number(term, 0, 1, longest_side).value_or(0);
    for (int x = 1; x <= size; ++x) {
      board_.columns.push_back({x + 0.5, std::to_string(x)});
      board_.rows.push_back({x * hex_row_height, std::to_string(x)});
      for (int y = 1; y <= (triangle ? size + 1 - x : size); ++y) add_at(x, y);
    }
  }

  void add_cell(Term term) {
    const std::span<const Term> parts = terms_.arguments(term);
    std::optional<int> x = 0;
    std::optional<int> y = 0;
    if (parts.size() == 3) {
      x = advice_.number(term, 1, -furthest_cell, furthest_cell);
      y = advice_.number(term, 2, -furthest_cell, furthest_cell);
    } else if (!is_graph()) {
      return advice_.complain(term, 0, "{} needs an X and a Y, since the board is not a graph or a mosaic");
    } else if (board_.cells.size() >= most_cells_to_lay_out) {
      return advice_.complain(
          term, 0,
          fmt::format("{{}} needs an X and a Y, since there are over {} cells", most_cells_to_lay_out));
    } else {
      needs_layout_ = true;
    }
    if (x && y && !add(parts[0], *x, *y)) advice_.complain(term, 0, "the cell {} already has a place");
  }

  std::optional<std::size_t> cell_in(Term term, std::size_t argument) {
    const auto found = cells_.find(terms_.arguments(term)[argument]);
    if (found != cells_.end()) return found->second;
    advice_.complain(term, argument, "{} is not a cell");
    return std::nullopt;
  }

  void add_links() {
    std::set<std::pair<std::size_t, std::size_t>> links;
    for (const Term term : advice_.all(Word::link)) {
      const std::optional<std::size_t> a = cell_in(term, 0);
      const std::optional<std::size_t> b = cell_in(term, 1);
      if (a && b && a != b) links.insert(std::minmax(*a, *b));
    }
    board_.links.assign(links.begin(), links.end());
  }

  void add_sides() {
    Term last = no_term;
    for (const Term term : advice_.all(Word::side)) {
      const Term name = terms_.arguments(term)[0];
      if (name != last) board_.sides.push_back({advice_.name(Word::colour, name), {}});
      last = name;
      if (const auto cell = cell_in(term, 1)) board_.sides.back().cells.push_back(*cell);
    }
  }

  void place_graph(LayoutCache& layouts) {
    if (!is_graph()) return;
    Points points;
    if (needs_layout_) {
      const auto [entry, added] = layouts.try_emplace({board_.cells.size(), board_.links});
      if (added) entry->second = lay_out(board_.cells.size(), board_.links);
      points = entry->second;
    } else {
      for (const Cell& cell : board_.cells) points.push_back({cell.x, cell.y});
      normalise(points, board_.links);
    }
    for (std::size_t cell = 0; cell < points.size(); ++cell) {
      board_.cells[cell].x = points[cell][0];
      board_.cells[cell].y = points[cell][1];
    }
  }

  // Cells that are named like e4 give their letters and numbers to the columns and rows.
  void head_by_names() {
    const bool hexes = board_.kind == Board::Kind::hexes;
    if (board_.cells.empty() ||
        (!hexes && board_.kind != Board::Kind::squares && board_.kind != Board::Kind::graph))
      return;
    const double lowest = std::ranges::min(board_.cells, {}, &Cell::y).y;
    std::map<std::string, double> columns;
    std::map<std::string, double> rows;
    const auto agrees = [](auto& lines, const std::string& name, double at) {
      return std::abs(lines.try_emplace(name, at).first->second - at) < 0.01;
    };
    for (const Cell& cell : board_.cells) {
      const std::string& name = cell.name;
      const double foot = hexes ? cell.x - (cell.y - lowest) / hex_row_height / 2 : cell.x;
      if (name.size() < 2 || name[0] < 'a' || name[0] > 'z' ||
          name.find_first_not_of("0123456789", 1) != name.npos || !agrees(columns, name.substr(0, 1), foot) ||
          !agrees(rows, name.substr(1), cell.y))
        return;
    }
    board_.columns.clear();
    board_.rows.clear();
    for (const auto& [text, at] : columns) board_.columns.push_back({at, text});
    for (const auto& [text, at] : rows) board_.rows.push_back({at, text});
  }

  DisplayAdvice& advice_;
  TermStore& terms_;
  Board board_;
  std::map<Term, std::size_t> cells_;
  std::string usual_shape_;
  bool needs_layout_ = false;
};

}  // namespace

AdvisedBoard build_board(DisplayAdvice& advice, std::optional<Role> viewer, LayoutCache& layouts) {
  return BoardBuilder(advice).run(viewer, layouts);
}

}  // namespace ludex::scene
