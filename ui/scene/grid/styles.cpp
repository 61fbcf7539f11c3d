#include "ui/scene/grid/styles.h"

#include <algorithm>

#include "interpreter/relational/database.h"

namespace ludex::scene {
namespace {

// The values of what lies on each square that is not blank.
using Occupants = std::map<Square, std::vector<Term>>;

Occupants occupants_of(const Grid& grid, const Grid::Layer& layer, const State& state,
                       const TermStore& terms) {
  Occupants found;
  for (const Term fact : state.facts()) {
    if (terms.functor(fact) != layer.family.first) continue;
    const std::vector<Term> leaves = leaves_of(fact, terms);
    if (leaves.size() != layer.family.second) continue;
    const std::optional<Square> square = grid.square_at(leaves, layer.first, terms);
    const std::optional<std::vector<Term>> values = grid.values_in(leaves, layer);
    if (square && values) found[*square] = *values;
  }
  return found;
}

std::vector<Occupants> occupants_in(const std::vector<Sample>& samples, const Grid& grid,
                                    const Grid::Layer& layer, const TermStore& terms) {
  std::vector<Occupants> all;
  for (const Sample& sample : samples) all.push_back(occupants_of(grid, layer, sample.state, terms));
  return all;
}

bool spans(const Occupants& stones, const HexSides& hexes, std::size_t axis, int length) {
  const int lean = hexes.is_mirrored ? 1 : -1;
  const std::array<Square, 6> ways = {{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, lean}, {-1, -lean}}};
  std::set<Square> unreached;
  std::vector<Square> frontier;
  for (const auto& [square, values] : stones) {
    if (values != hexes.joiners.at(axis)) continue;
    if (square.at(axis) == 0) frontier.push_back(square);
    if (square.at(axis) != 0) unreached.insert(square);
  }
  while (!frontier.empty()) {
    const Square square = frontier.back();
    frontier.pop_back();
    if (square.at(axis) == length - 1) return true;
    for (const Square& way : ways) {
      const Square next = {square[0] + way[0], square[1] + way[1]};
      if (unreached.erase(next) > 0) frontier.push_back(next);
    }
  }
  return false;
}

std::optional<HexSides> hex_sides_of(const Grid& grid, const std::vector<Occupants>& boards,
                                     const std::vector<Sample>& samples) {
  std::set<std::vector<Term>> kinds;
  for (const Occupants& stones : boards) {
    for (const auto& [square, values] : stones) kinds.insert(values);
  }
  const auto has_ended = [](const Sample& sample) { return sample.position.terminal; };
  if (kinds.size() != 2 || std::ranges::none_of(samples, has_ended)) return std::nullopt;
  const auto explains_the_ends = [&](const HexSides& hexes) {
    return std::ranges::equal(boards, samples, [&](const Occupants& stones, const Sample& sample) {
      return has_ended(sample) ==
             (spans(stones, hexes, 0, grid.axes[0].size()) || spans(stones, hexes, 1, grid.axes[1].size()));
    });
  };
  for (const bool is_mirrored : {false, true}) {
    for (const HexSides& hexes : {HexSides{is_mirrored, {*kinds.begin(), *kinds.rbegin()}},
                                  HexSides{is_mirrored, {*kinds.rbegin(), *kinds.begin()}}}) {
      if (explains_the_ends(hexes)) return hexes;
    }
  }
  return std::nullopt;
}

// From a relation of a block, a square in it, and that square's column and row on the whole board.
std::vector<Square> blocks_by(const relational::TupleTable& table, const Grid& grid, const TermStore& terms) {
  std::map<int, std::set<Square>> corners;
  for (relational::Row row = 0; row < table.size(); ++row) {
    const std::span<const Term> tuple(table[row], table.width());
    const std::optional<int> block = grid.axes[0].index_of(tuple[0], terms);
    const std::optional<int> x = grid.axes[1].index_of(tuple[1], terms);
    const std::optional<int> y = grid.axes[2].index_of(tuple[2], terms);
    if (block && x && y && is_integer(tuple[3]) && is_integer(tuple[4]))
      corners[*block].insert({integer_value(tuple[3]) - *x, integer_value(tuple[4]) - *y});
  }
  std::vector<Square> blocks;
  for (const auto& [block, found] : corners) {
    if (found.size() == 1) blocks.push_back(*found.begin());
  }
  if (std::ssize(blocks) != grid.axes[0].size()) return {};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const int lowest = std::ranges::min(blocks, {}, [&](const Square& one) { return one.at(axis); }).at(axis);
    for (Square& block : blocks) block.at(axis) = (block.at(axis) - lowest) / grid.axes[axis + 1].size();
  }
  const auto is_far = [&](const Square& block) { return std::max(block[0], block[1]) >= std::ssize(blocks); };
  const bool are_apart = std::set(blocks.begin(), blocks.end()).size() == blocks.size();
  return are_apart && std::ranges::none_of(blocks, is_far) ? blocks : std::vector<Square>();
}

// For each role, what it was seen to move from one square of the grid to another.
std::map<Role, std::set<std::vector<Term>>> moved_pieces(const Grids& found, std::size_t index,
                                                         const std::vector<Occupants>& boards,
                                                         const std::vector<Sample>& samples,
                                                         const TermStore& terms) {
  std::map<Role, std::set<std::vector<Term>>> moved;
  for (std::size_t step = 0; step < samples.size(); ++step) {
    for (Role role = 0; role < samples[step].moves.size(); ++role) {
      const Move move = samples[step].moves[role];
      if (move == no_move) continue;
      const std::vector<Term> leaves = leaves_of(move, terms);
      const auto clicks = found.coordinates.find({terms.functor(move), leaves.size()});
      if (clicks == found.coordinates.end() || clicks->second.size() < 2) continue;
      const MoveCoordinate& from = clicks->second.front();
      const std::optional<Square> square = found.grids[index].square_at(leaves, from.first, terms);
      if (from.grid == index && square && boards[step].contains(*square))
        moved[role].insert(boards[step].at(*square));
    }
  }
  return moved;
}

void note_movers(const std::map<Role, std::set<std::vector<Term>>>& moved, const Occupants& start,
                 const TermStore& terms, Grid& grid) {
  std::map<char, std::set<Role>> movers;
  for (const auto& [role, pieces] : moved) {
    for (const std::vector<Term>& values : pieces) {
      if (values.size() == 1) movers[terms.text(values.front()).front()].insert(role);
    }
    std::vector<int> rows;
    for (const auto& [square, values] : start) {
      if (pieces.contains(values)) rows.push_back(square[1]);
    }
    if (moved.size() == 2 && !rows.empty() && 2 * std::ranges::min(rows) >= grid.axes[1].size())
      grid.style.far_role = role;
  }
  for (const auto& [initial, roles] : movers) {
    if (roles.size() == 1) grid.style.movers_by_initial[initial] = *roles.begin();
  }
}

void chequer(const std::vector<Occupants>& boards, GridStyle& style) {
  std::set<int> parities;
  for (const Occupants& pieces : boards) {
    for (const auto& [square, values] : pieces) parities.insert((square[0] + square[1]) % 2);
  }
  style.has_draughtsmen = parities.size() == 1;
  style.dark_parity = style.has_draughtsmen ? *parities.begin() : 0;
}

bool do_pieces_fall(const Grids& found, const std::vector<Occupants>& boards) {
  const auto names_a_column = [](const auto& family) {
    return family.second.size() == 1 && family.second.front().kind == MoveCoordinate::Kind::column;
  };
  const auto all_rest = [](const Occupants& pieces) {
    return std::ranges::all_of(pieces, [&](const auto& piece) {
      return piece.first[1] == 0 || pieces.contains({piece.first[0], piece.first[1] - 1});
    });
  };
  return std::ranges::any_of(found.coordinates, names_a_column) && std::ranges::all_of(boards, all_rest);
}

}  // namespace

void recognise_hexes(std::vector<Grid>& grids, const std::vector<Sample>& samples, const TermStore& terms) {
  for (Grid grid : std::vector(grids)) {
    if (grid.axes.size() != 2 || std::min(grid.axes[0].size(), grid.axes[1].size()) < 3) continue;
    for (const Grid::Layer& layer : std::vector(grid.layers)) {
      grid.style.hexes = hex_sides_of(grid, occupants_in(samples, grid, layer, terms), samples);
      if (!grid.style.hexes) continue;
      grid.layers = {layer};
      grids = {grid};
      return;
    }
  }
}

void join_blocks(std::vector<Grid>& grids, const Game& game) {
  const auto can_be_joined = [](const Grid& grid) { return grid.axes.size() == 3 && grid.squares.empty(); };
  if (std::ranges::none_of(grids, can_be_joined)) return;
  const relational::Database rules(game.traits().program);
  for (Grid& grid : grids) {
    for (gdl::RelationId id = 0; can_be_joined(grid) && id < rules.program().relations.size(); ++id) {
      const relational::FixedRelation* relation = rules.fixed(id);
      if (relation != nullptr && relation->tuples.width() == 5 && grid.blocks.empty())
        grid.blocks = blocks_by(relation->tuples, grid, game.terms());
    }
  }
}

void recognise_styles(Grids& found, const std::vector<Sample>& samples, const TermStore& terms) {
  for (std::size_t index = 0; index < found.grids.size(); ++index) {
    Grid& grid = found.grids[index];
    if (grid.axes.size() != 2 || grid.style.hexes) continue;
    const std::vector<Occupants> boards = occupants_in(samples, grid, grid.layers.front(), terms);
    grid.style.has_holes = do_pieces_fall(found, boards);
    const auto moved = moved_pieces(found, index, boards, samples, terms);
    if (moved.size() < 2) continue;
    note_movers(moved, boards.front(), terms, grid);
    chequer(boards, grid.style);
  }
}

}  // namespace ludex::scene
