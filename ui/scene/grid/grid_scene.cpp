#include "ui/scene/grid/grid_scene.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "ui/scene/looks.h"

namespace ludex::scene {
namespace {

// Works out a piece from the names that rule files commonly give to one.
class PieceNames {
 public:
  PieceNames(const DisplayAdvice& advice, const std::vector<std::string>& colours_of_roles)
      : terms_(advice.terms()) {
    for (std::size_t role = 0; role < colours_of_roles.size(); ++role)
      roles_.emplace_back(terms_.text(advice.program().roles[role]), colours_of_roles[role]);
    std::erase_if(spare_colours_,
                  [&](const auto& colour) { return std::ranges::count(colours_of_roles, colour) > 0; });
  }

  [[nodiscard]] Piece piece_for(Term family, const std::vector<Term>& values) const {
    Piece piece;
    std::vector<std::string> names;
    std::vector<std::string> rest;
    for (const Term value : values) {
      std::string name = names.emplace_back(terms_.text(value));
      if (piece.colour.empty()) piece.colour = take_colour(name);
      if (!name.empty()) rest.push_back(name);
    }
    piece.name = values.empty() ? terms_.text(family) : fmt::format("{}", fmt::join(names, " "));
    piece.label = fmt::format("{}", fmt::join(rest, " "));
    if (values.empty()) {
      piece.label = piece.name;
      piece.colour = take_colour(piece.label);
      if (piece.colour.empty()) piece.shape = "block";
    }
    choose_shape(piece);
    if (piece.shape == "disc" && piece.colour.empty() && !values.empty() && !spare_colours_.empty())
      piece.colour = spare_colours_[terms_.stable_hash(values.front()) % spare_colours_.size()];
    return piece;
  }

 private:
  // Removes the part of the name that says whose it is.
  std::string take_colour(std::string& name) const {
    std::vector<std::pair<std::string, std::string>> owners = roles_;
    for (const std::string& colour : colour_names()) owners.emplace_back(colour, colour);
    for (const auto& [owner, colour] : owners) {
      if (name != owner && (owner.size() < 3 || !name.starts_with(owner))) continue;
      if (name != "x" && name != "o") name.erase(0, name.find_first_not_of("_-", owner.size()));
      return colour;
    }
    // As w and wk are white's, and x is xplayer's.
    const auto has_initial = [&](const auto& role) {
      return role.first[0] == name[0] && role.first != "random";
    };
    if (name.size() > 2 || is_number(name) || std::ranges::count_if(roles_, has_initial) != 1) return "";
    const std::string& colour = std::ranges::find_if(roles_, has_initial)->second;
    if (name != "x" && name != "o") name.erase(0, 1);
    return colour;
  }

  static bool is_number(const std::string& name) {
    return name.find_first_not_of("-0123456789") == name.npos;
  }

  static void choose_shape(Piece& piece) {
    static const std::map<std::string, std::string> chessmen = {
        {"king", "♚"}, {"queen", "♛"}, {"rook", "♜"}, {"bishop", "♝"}, {"knight", "♞"}, {"pawn", "♟"},
        {"k", "♚"},    {"q", "♛"},     {"r", "♜"},    {"b", "♝"},      {"n", "♞"},      {"p", "♟"}};
    static const std::set<std::string> obstacles = {"wall", "block", "blocked", "hole", "obstacle"};
    const auto chessman = chessmen.find(piece.label);
    if (piece.label == "x" || piece.label == "o") {
      piece.shape = std::exchange(piece.label, {}) == "x" ? "cross" : "ring";
    } else if (chessman != chessmen.end() && (!piece.colour.empty() || piece.label.size() > 1)) {
      piece.label = chessman->second;
    } else if (obstacles.contains(piece.label)) {
      piece = {"", "block", "grey", "", piece.name};
    } else if (piece.colour.empty() && is_number(piece.label)) {
      piece = {"", "text", "", piece.label, piece.name};
    }
  }

  const TermStore& terms_;
  std::vector<std::pair<std::string, std::string>> roles_;  // names and colours
  // They tell apart the pieces that are nobody's.
  std::vector<std::string> spare_colours_ = {"green", "yellow", "purple", "orange",
                                             "teal",  "pink",   "brown",  "grey"};
};

class GridBoard {
 public:
  GridBoard(const Grid& grid, std::size_t index) : index_(index) {
    const std::size_t outer = grid.axes.size() - 2;
    for (std::size_t way = 0; way < 2; ++way) {
      const Axis& inner = grid.axes[outer + way];
      std::vector<Heading>& headings = way == 0 ? board.columns : board.rows;
      for (int block = 0; block < (way < outer ? grid.axes[way].size() : 1); ++block) {
        const std::string prefix = way < outer ? grid.axes[way].name(block) + "." : "";
        for (int line = 0; line < inner.size(); ++line)
          headings.push_back(
              {static_cast<double>(block * (inner.size() + 1) + line), prefix + inner.name(line)});
      }
    }
    for (const Heading& column : board.columns) {
      for (const Heading& row : board.rows) {
        const Square square = {static_cast<int>(column.at), static_cast<int>(row.at)};
        if (grid.squares.empty() || grid.squares.contains(square)) add(square, column.text + " " + row.text);
      }
    }
  }

  Cell* cell_at(const std::optional<Square>& square) {
    const auto found = square ? cells_.find(*square) : cells_.end();
    return found != cells_.end() ? &board.cells[found->second] : nullptr;
  }

  [[nodiscard]] Click line(std::size_t axis, std::optional<int> index) const {
    Click ids;
    for (const auto& [square, cell] : cells_) {
      if (square.at(axis) == index) ids.push_back(board.cells[cell].id);
    }
    return ids;
  }

  Board board;

 private:
  void add(const Square& square, const std::string& name) {
    cells_[square] = board.cells.size();
    board.cells.push_back({fmt::format("cell {} {}", index_, name), static_cast<double>(square[0]),
                           static_cast<double>(square[1]), name});
  }

  std::size_t index_;
  std::map<Square, std::size_t> cells_;
};

template <class Visit>
void for_each_layer_of(Term fact, Grids& found, TermStore& terms, const Visit& visit) {
  const std::vector<Term> leaves = leaves_of(found.names.spread(fact, terms), terms);
  for (std::size_t index = 0; index < found.grids.size(); ++index) {
    for (const Grid::Layer& layer : found.grids[index].layers) {
      if (layer.family == Family(terms.functor(fact), leaves.size())) visit(index, layer, leaves);
    }
  }
}

std::vector<Click> clicks_for(Move move, const Grids& found, std::vector<GridBoard>& boards,
                              TermStore& terms) {
  const std::vector<Term> leaves = leaves_of(found.names.spread(move, terms), terms);
  const auto coordinates = found.coordinates.find({terms.functor(move), leaves.size()});
  if (coordinates == found.coordinates.end()) return {};
  std::vector<Click> clicks;
  for (const MoveCoordinate& coordinate : coordinates->second) {
    const Grid& grid = found.grids[coordinate.grid];
    GridBoard& board = boards[coordinate.grid];
    const std::size_t axis = coordinate.kind == MoveCoordinate::Kind::row ? 1 : 0;
    Click ids;
    if (coordinate.kind != MoveCoordinate::Kind::square) {
      ids = board.line(axis, grid.axes[axis].index_of(leaves[coordinate.first], terms));
    } else if (const Cell* cell = board.cell_at(grid.square_at(leaves, coordinate.first, terms))) {
      ids = {cell->id};
    }
    if (!ids.empty()) clicks.push_back(std::move(ids));
  }
  return clicks;
}

}  // namespace

Scene build_grid_scene(Grids found, const DisplayAdvice& no_advice, std::span<const Term> known_facts,
                       std::span<const Move> legal_moves, std::vector<Term>& drawn) {
  TermStore& terms = no_advice.terms();
  Scene scene;
  scene.role_colours = role_colours(no_advice);
  // Real play may go where random play did not.
  for (const Term fact : known_facts) {
    for_each_layer_of(
        fact, found, terms, [&](std::size_t index, const Grid::Layer& layer, const auto& leaves) {
          Grid& grid = found.grids[index];
          for (std::size_t axis = 0; axis < 2 && grid.squares.empty() && grid.axes.size() == 2; ++axis)
            grid.axes[axis].reach(leaves[layer.first + axis], terms);
        });
  }
  std::vector<GridBoard> boards;
  for (const Grid& grid : found.grids) {
    boards.emplace_back(grid, boards.size());
    if (found.grids.size() > 1) boards.back().board.title = no_advice.words(grid.layers.front().family.first);
  }
  const PieceNames names(no_advice, scene.role_colours);
  for (const Term fact : known_facts) {
    for_each_layer_of(fact, found, terms, [&](std::size_t index, const Grid::Layer& layer, auto values) {
      const Grid& grid = found.grids[index];
      Cell* cell = boards[index].cell_at(grid.square_at(values, layer.first, terms));
      if (cell == nullptr) return;
      drawn.push_back(fact);
      const auto first = values.begin() + static_cast<std::ptrdiff_t>(layer.first);
      values.erase(first, first + static_cast<std::ptrdiff_t>(grid.axes.size()));
      if (std::erase_if(values, [&](Term value) { return layer.blanks.contains(value); }) > 0 &&
          values.empty())
        return;
      Piece piece = names.piece_for(layer.family.first, values);
      piece.id = "piece " + terms.text(fact);
      const auto level = piece.shape == "block" ? cell->pieces.begin() : cell->pieces.end();
      cell->pieces.insert(level, std::move(piece));
    });
  }
  for (const Move move : legal_moves)
    scene.moves.push_back({move, no_advice.words(move), clicks_for(move, found, boards, terms)});
  for (GridBoard& board : boards) scene.boards.push_back(std::move(board.board));
  return scene;
}

}  // namespace ludex::scene
