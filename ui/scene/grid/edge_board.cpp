#include "ui/scene/grid/edge_board.h"

#include <fmt/format.h>

#include <algorithm>

#include "ui/scene/grid/piece_names.h"
#include "ui/scene/looks.h"

namespace ludex::scene {
namespace {

// Points have even coordinates, so the middle of an edge has the sum of its ends' numbers.
std::optional<Square> edge_named_by(const std::vector<Term>& leaves, const std::array<Axis, 2>& axes,
                                    const TermStore& terms) {
  Square middle = {};
  int length = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::optional<int> from = axes.at(axis).index_of(leaves[axis], terms);
    const std::optional<int> to = axes.at(axis).index_of(leaves[axis + 2], terms);
    if (!from || !to) return std::nullopt;
    middle.at(axis) = *from + *to;
    length += std::abs(*from - *to);
  }
  return length == 1 ? std::optional(middle) : std::nullopt;
}

std::optional<std::array<Axis, 2>> axes_of_edges(const std::set<Move>& moves, const TermStore& terms) {
  std::array<std::map<Term, std::size_t>, 2> values;
  for (const Move move : moves) {
    const std::vector<Term> leaves = leaves_of(move, terms);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) ++values.at(leaf % 2)[leaves[leaf]];
  }
  const std::optional<Axis> x = Axis::of(values[0], terms);
  const std::optional<Axis> y = Axis::of(values[1], terms);
  if (!x || !y) return std::nullopt;
  const std::array axes = {*x, *y};
  const auto is_edge = [&](Move move) {
    return edge_named_by(leaves_of(move, terms), axes, terms).has_value();
  };
  return std::ranges::all_of(moves, is_edge) ? std::optional(axes) : std::nullopt;
}

// The facts that hold the leaves of every such move so far, to the end of the first match.
std::optional<Family> lines_drawn_by(const std::set<Move>& moves, const std::vector<Sample>& samples,
                                     const TermStore& terms) {
  std::set<std::vector<Term>> played;
  auto sample = samples.begin();
  for (; !sample->moves.empty(); ++sample) {
    for (const Move move : sample->moves) {
      if (moves.contains(move)) played.insert(leaves_of(move, terms));
    }
  }
  std::map<Term, std::size_t> counts;
  for (const Term fact : sample->state.facts()) {
    if (played.contains(leaves_of(fact, terms)) && ++counts[terms.functor(fact)] == played.size() &&
        played.size() > 2)
      return Family(terms.functor(fact), 4);
  }
  return std::nullopt;
}

Piece line_on(const Square& edge, const std::string& colour) {
  const bool is_across = edge[0] % 2 == 1;
  return {"", is_across ? "across" : "upright", colour, "", is_across ? "line across" : "line up"};
}

Board empty_paper(const std::array<Axis, 2>& axes) {
  Board board;
  const auto point = [&](int x, int y) { return axes[0].name(x) + " " + axes[1].name(y); };
  for (int x = 0; x < 2 * axes[0].size() - 1; ++x) {
    for (int y = 0; y < 2 * axes[1].size() - 1; ++y) {
      const int odd = x % 2 + y % 2;
      const std::string corner = point(x / 2, y / 2);
      const std::string name = odd == 0   ? corner
                               : odd == 1 ? corner + " to " + point((x + 1) / 2, (y + 1) / 2)
                                          : "box " + corner;
      board.cells.push_back({"cell " + name, 1.0 * x, 1.0 * y, name, "", odd == 0 ? "point" : "blank"});
    }
  }
  for (int x = 0; x < axes[0].size(); ++x) board.columns.push_back({2.0 * x, axes[0].name(x)});
  for (int y = 0; y < axes[1].size(); ++y) board.rows.push_back({2.0 * y, axes[1].name(y)});
  return board;
}

// The square of the box that the fact fills, and with what.
std::optional<std::pair<Square, Piece>> box_filled_by(Term fact, const EdgeBoard& found,
                                                      const PieceNames& names, const TermStore& terms) {
  const std::vector<Term> leaves = leaves_of(fact, terms);
  for (const Grid& grid : found.boxes) {
    const auto layer =
        std::ranges::find(grid.layers, Family(terms.functor(fact), leaves.size()), &Grid::Layer::family);
    if (layer == grid.layers.end()) continue;
    const std::optional<int> x = found.axes[0].index_of(leaves[layer->first], terms);
    const std::optional<int> y = found.axes[1].index_of(leaves[layer->first + 1], terms);
    const std::optional<std::vector<Term>> values = grid.values_in(leaves, *layer);
    if (x && y && values && *x + 1 < found.axes[0].size() && *y + 1 < found.axes[1].size())
      return {{{2 * *x + 1, 2 * *y + 1}, names.piece_for(layer->family.first, *values, {})}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<EdgeBoard> recognise_edges(const std::vector<Sample>& samples, const std::vector<Grid>& grids,
                                         const TermStore& terms) {
  std::map<Term, std::set<Move>> by_name;
  for (const Choices& choices : samples.front().position.choices) {
    for (const Move move : choices.moves) {
      if (move != no_move && leaves_of(move, terms).size() == 4) by_name[terms.functor(move)].insert(move);
    }
  }
  for (const auto& [name, moves] : by_name) {
    const std::optional<std::array<Axis, 2>> axes = axes_of_edges(moves, terms);
    const std::optional<Family> lines = axes ? lines_drawn_by(moves, samples, terms) : std::nullopt;
    if (!axes || !lines) continue;
    EdgeBoard found{*axes, {name, 4}, *lines, grids};
    std::erase_if(found.boxes, [](const Grid& grid) { return grid.axes.size() != 2; });
    return found;
  }
  return std::nullopt;
}

Scene build_edge_scene(const EdgeBoard& found, const DisplayAdvice& no_advice,
                       std::span<const Term> known_facts, std::span<const Move> legal_moves,
                       DrawnFacts& drawn) {
  const TermStore& terms = no_advice.terms();
  Scene scene;
  scene.role_colours = role_colours(no_advice);
  Board& board = scene.boards.emplace_back(empty_paper(found.axes));
  const auto cell_at = [&](const Square& square) -> Cell& {
    return board.cells[square[0] * (2 * found.axes[1].size() - 1) + square[1]];
  };
  const auto edge_of = [&](Term term, const Family& family) {
    const std::vector<Term> leaves = leaves_of(term, terms);
    const bool fits = Family(terms.functor(term), leaves.size()) == family;
    return fits ? edge_named_by(leaves, found.axes, terms) : std::nullopt;
  };
  const PieceNames names(no_advice, scene.role_colours);
  for (const Term fact : known_facts) {
    std::optional<std::pair<Square, Piece>> placed = box_filled_by(fact, found, names, terms);
    if (const std::optional<Square> edge = edge_of(fact, found.lines))
      placed = {*edge, line_on(*edge, "black")};
    if (!placed) continue;
    placed->second.id = "piece " + terms.text(fact);
    cell_at(placed->first).pieces.push_back(placed->second);
    drawn[fact] = cell_at(placed->first).id;
  }
  for (const Move move : legal_moves) {
    SceneMove& shown = scene.moves.emplace_back(SceneMove{move, no_advice.words(move)});
    if (const std::optional<Square> edge = edge_of(move, found.moves)) {
      shown.clicks = {{cell_at(*edge).id}};
      shown.preview = line_on(*edge, "grey");
    }
  }
  return scene;
}

}  // namespace ludex::scene
