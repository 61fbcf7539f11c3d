#include "ui/scene/grid/grid_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ui/scene/grid/piece_names.h"
#include "ui/scene/grid/styles.h"
#include "ui/scene/looks.h"

namespace ludex::scene {
namespace {

class GridBoard {
 public:
  GridBoard(const Grid& grid, std::size_t index) : grid_(grid), index_(index) {
    if (grid.blocks.empty()) add_rows_and_columns();
    for (std::size_t block = 0; block < grid.blocks.size(); ++block) add_block(static_cast<int>(block));
    if (grid.style.has_holes) board.colour = "blue";
  }

  Cell* cell_at(const std::optional<Square>& square) {
    const auto found = square ? cells_.find(*square) : cells_.end();
    return found != cells_.end() ? &board.cells[found->second] : nullptr;
  }

  // The cells of a column, a row or a block.
  [[nodiscard]] Click part(MoveCoordinate::Kind kind, Term value, const TermStore& terms) const {
    const std::size_t axis = kind == MoveCoordinate::Kind::row ? 1 : 0;
    const std::optional<int> index = grid_.axes[axis].index_of(value, terms);
    Click ids;
    for (const auto& [square, cell] : cells_) {
      if ((kind == MoveCoordinate::Kind::block ? grid_.block_of(square) : square.at(axis)) == index)
        ids.push_back(board.cells[cell].id);
    }
    return ids;
  }

  // Each row is half a cell further right than the last.
  void make_hexes(const HexSides& hexes, const PieceNames& names) {
    board.kind = Board::Kind::hexes;
    const auto across = [&](double x) { return hexes.is_mirrored ? grid_.axes[0].size() - 1 - x : x; };
    for (Cell& cell : board.cells) {
      cell.x = across(cell.x) + cell.y / 2;
      cell.y *= hex_row_height;
    }
    for (Heading& column : board.columns) column.at = across(column.at);
    for (Heading& row : board.rows) row.at *= hex_row_height;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Piece stone = names.piece_for(grid_.layers[0].family.first, hexes.joiners.at(axis), grid_.style);
      for (const int end : {0, grid_.axes[axis].size() - 1}) {
        BoardSide& side = board.sides.emplace_back(BoardSide{stone.colour, {}});
        for (const auto& [square, cell] : cells_) {
          if (square.at(axis) == end) side.cells.push_back(cell);
        }
      }
    }
  }

  Board board;

 private:
  void add_rows_and_columns() {
    const std::size_t outer = grid_.axes.size() - 2;
    for (std::size_t way = 0; way < 2; ++way) {
      const Axis& inner = grid_.axes[outer + way];
      std::vector<Heading>& headings = way == 0 ? board.columns : board.rows;
      for (int block = 0; block < (way < outer ? grid_.axes[way].size() : 1); ++block) {
        const std::string prefix = way < outer ? grid_.axes[way].name(block) + "." : "";
        for (int line = 0; line < inner.size(); ++line)
          headings.push_back(
              {static_cast<double>(block * (inner.size() + 1) + line), prefix + inner.name(line)});
      }
    }
    for (const Heading& column : board.columns) {
      for (const Heading& row : board.rows) {
        const Square square = {static_cast<int>(column.at), static_cast<int>(row.at)};
        if (grid_.squares.empty() || grid_.squares.contains(square))
          add(square, column.text + " " + row.text);
      }
    }
  }

  // Its name is written on its middle square.
  void add_block(int block) {
    const std::vector<Axis>& axes = grid_.axes;
    const Square& place = grid_.blocks.at(block);
    for (int x = 0; x < axes[1].size(); ++x) {
      for (int y = 0; y < axes[2].size(); ++y) {
        const Square square = {place[0] * (axes[1].size() + 1) + x, place[1] * (axes[2].size() + 1) + y};
        add(square, fmt::format("{}.{} {}", axes[0].name(block), axes[1].name(x), axes[2].name(y)));
        if (x == axes[1].size() / 2 && y == axes[2].size() / 2)
          board.cells.back().label = axes[0].name(block);
        if (place[1] == 0 && y == 0) board.columns.push_back({1.0 * square[0], axes[1].name(x)});
        if (place[0] == 0 && x == 0) board.rows.push_back({1.0 * square[1], axes[2].name(y)});
      }
    }
  }

  void add(const Square& square, const std::string& name) {
    cells_[square] = board.cells.size();
    Cell& cell = board.cells.emplace_back(
        Cell{fmt::format("cell {} {}", index_, name), 1.0 * square[0], 1.0 * square[1], name});
    const GridStyle& style = grid_.style;
    if (style.dark_parity) cell.shape = (square[0] + square[1]) % 2 == style.dark_parity ? "dark" : "light";
    if (style.has_holes) cell.shape = "hole";
  }

  const Grid& grid_;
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
    Click ids;
    if (coordinate.kind != MoveCoordinate::Kind::square) {
      ids = board.part(coordinate.kind, leaves[coordinate.first], terms);
    } else if (const Cell* cell = board.cell_at(grid.square_at(leaves, coordinate.first, terms))) {
      ids = {cell->id};
    }
    if (!ids.empty()) clicks.push_back(std::move(ids));
  }
  return clicks;
}

Scene build_grid_scene(Grids found, const DisplayAdvice& no_advice, std::span<const Term> known_facts,
                       std::optional<Role> viewer, std::span<const Move> legal_moves, DrawnFacts& drawn) {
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
    for_each_layer_of(fact, found, terms,
                      [&](std::size_t index, const Grid::Layer& layer, const auto& leaves) {
                        const Grid& grid = found.grids[index];
                        Cell* cell = boards[index].cell_at(grid.square_at(leaves, layer.first, terms));
                        if (cell == nullptr) return;
                        drawn[fact] = cell->id;
                        const std::optional<std::vector<Term>> values = grid.values_in(leaves, layer);
                        if (!values) return;
                        Piece piece = names.piece_for(layer.family.first, *values, grid.style);
                        piece.id = "piece " + terms.text(fact);
                        const auto level = piece.shape == "block" ? cell->pieces.begin() : cell->pieces.end();
                        cell->pieces.insert(level, std::move(piece));
                      });
  }
  for (const Move move : legal_moves)
    scene.moves.push_back({move, no_advice.words(move), clicks_for(move, found, boards, terms)});
  for (std::size_t index = 0; index < boards.size(); ++index) {
    const GridStyle& style = found.grids[index].style;
    if (style.hexes) boards[index].make_hexes(*style.hexes, names);
    if (viewer && viewer == style.far_role) boards[index].board.flip();
    scene.boards.push_back(std::move(boards[index].board));
  }
  return scene;
}

}  // namespace

GuessedBoards::GuessedBoards(const Game& game, const std::stop_token& stop) {
  const std::size_t states = game.lanes() > 1 ? 600 : 200;
  TermStore& terms = game.terms();
  std::vector<Sample> samples = sample_play(game, game.initial_state(), states, stop);
  std::vector<Grid> grids = recognise_grids(samples, terms);
  edges_ = recognise_edges(samples, grids, terms);
  if (edges_) return;
  SquareNames names;
  if (grids.empty()) {
    names = SquareNames(samples, terms);
    for (Sample& sample : samples) names.spread(sample, terms);
    grids = recognise_grids(samples, terms);
  }
  recognise_hexes(grids, samples, terms);
  join_blocks(grids, game);
  grids_ = find_move_coordinates(std::move(grids), samples, terms);
  grids_.names = std::move(names);
  recognise_styles(grids_, samples, terms);
}

Scene GuessedBoards::scene(const DisplayAdvice& no_advice, std::span<const Term> known_facts,
                           std::optional<Role> viewer, std::span<const Move> legal_moves,
                           DrawnFacts& drawn) const {
  return edges_ ? build_edge_scene(*edges_, no_advice, known_facts, legal_moves, drawn)
                : build_grid_scene(grids_, no_advice, known_facts, viewer, legal_moves, drawn);
}

}  // namespace ludex::scene
