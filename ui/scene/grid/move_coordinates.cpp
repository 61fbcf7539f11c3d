#include <algorithm>

#include "ui/scene/grid/grids.h"

namespace ludex::scene {
namespace {

// How often the moves of one family were played, and how often each coordinate met a square that changed.
struct CoordinateCounts {
  std::size_t played = 0;
  std::map<MoveCoordinate, std::size_t> hits;
};

std::set<Square> changed_squares(const Grid& grid, const State& before, const State& after,
                                 const TermStore& terms) {
  std::vector<Term> changes;
  std::ranges::set_symmetric_difference(before.facts(), after.facts(), std::back_inserter(changes));
  std::set<Square> squares;
  for (const Term fact : changes) {
    const std::vector<Term> leaves = leaves_of(fact, terms);
    for (const Grid::Layer& layer : grid.layers) {
      if (layer.family != Family(terms.functor(fact), leaves.size())) continue;
      if (const auto square = grid.square_at(leaves, layer.first, terms)) squares.insert(*square);
    }
  }
  return squares;
}

void count_hits(const Grid& grid, std::size_t index, const std::set<Square>& changed,
                const std::vector<Term>& leaves, const TermStore& terms, CoordinateCounts& tally) {
  for (std::size_t first = 0; first < leaves.size(); ++first) {
    const std::optional<Square> square = grid.square_at(leaves, first, terms);
    if (square && changed.contains(*square)) ++tally.hits[{MoveCoordinate::Kind::square, index, first}];
    if (const auto block = grid.blocks.empty() ? std::nullopt : grid.axes[0].index_of(leaves[first], terms);
        block && std::ranges::all_of(changed, [&](const Square& one) { return grid.block_of(one) == block; }))
      ++tally.hits[{MoveCoordinate::Kind::block, index, first}];
    for (std::size_t axis = 0; axis < 2 && grid.axes.size() == 2; ++axis) {
      const std::optional<int> line = grid.axes[axis].index_of(leaves[first], terms);
      if (std::ranges::any_of(changed, [&](const Square& one) { return one.at(axis) == line; }))
        ++tally.hits[{axis == 0 ? MoveCoordinate::Kind::column : MoveCoordinate::Kind::row, index, first}];
    }
  }
}

std::map<Family, CoordinateCounts> tally_moves(const std::vector<Grid>& grids,
                                               const std::vector<Sample>& samples, const TermStore& terms) {
  std::map<Family, CoordinateCounts> tallies;
  for (std::size_t step = 0; step + 1 < samples.size(); ++step) {
    for (std::size_t index = 0; index < grids.size(); ++index) {
      const std::set<Square> changed =
          changed_squares(grids[index], samples[step].state, samples[step + 1].state, terms);
      for (const Move move : samples[step].moves) {
        if (move == no_move) continue;
        const std::vector<Term> leaves = leaves_of(move, terms);
        CoordinateCounts& tally = tallies[{terms.functor(move), leaves.size()}];
        tally.played += index == 0 ? 1 : 0;
        count_hits(grids[index], index, changed, leaves, terms, tally);
      }
    }
  }
  return tallies;
}

// The surest squares that do not share leaves. Failing those, a line or a board that nearly always changed.
std::vector<MoveCoordinate> choose(const CoordinateCounts& tally, const std::vector<Grid>& grids) {
  std::vector<std::pair<MoveCoordinate, std::size_t>> ranked(tally.hits.begin(), tally.hits.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) {
    return std::pair(entry.first.kind == MoveCoordinate::Kind::square, entry.second);
  });
  std::vector<MoveCoordinate> chosen;
  for (const auto& entry : ranked) {
    const MoveCoordinate& coordinate = entry.first;
    const auto shares_leaves = [&](const MoveCoordinate& other) {
      return coordinate.first < other.first + grids[other.grid].axes.size() &&
             other.first < coordinate.first + grids[coordinate.grid].axes.size();
    };
    if (coordinate.kind != MoveCoordinate::Kind::square) {
      if (chosen.empty() && 10 * entry.second >= 9 * tally.played) return {coordinate};
    } else if (3 * entry.second >= tally.played && std::ranges::none_of(chosen, shares_leaves)) {
      chosen.push_back(coordinate);
    }
  }
  std::ranges::sort(chosen, {}, &MoveCoordinate::first);
  return chosen;
}

void grow_to(Move move, Grids& found, const TermStore& terms) {
  const std::vector<Term> leaves = leaves_of(move, terms);
  const auto coordinates = found.coordinates.find({terms.functor(move), leaves.size()});
  if (coordinates == found.coordinates.end()) return;
  for (const MoveCoordinate& coordinate : coordinates->second) {
    Grid& grid = found.grids[coordinate.grid];
    if (!grid.squares.empty() || grid.axes.size() > 2) continue;
    if (coordinate.kind != MoveCoordinate::Kind::row) grid.axes[0].reach(leaves[coordinate.first], terms);
    if (coordinate.kind != MoveCoordinate::Kind::column)
      grid.axes[1].reach(leaves[coordinate.first + (coordinate.kind == MoveCoordinate::Kind::square ? 1 : 0)],
                         terms);
  }
}

}  // namespace

Grids find_move_coordinates(std::vector<Grid> grids, const std::vector<Sample>& samples,
                            const TermStore& terms) {
  Grids found{std::move(grids), {}};
  for (const auto& [family, tally] : tally_moves(found.grids, samples, terms))
    found.coordinates[family] = choose(tally, found.grids);
  std::set<Move> legal;
  for (const Sample& sample : samples) {
    for (const Choices& choices : sample.position.choices)
      legal.insert(choices.moves.begin(), choices.moves.end());
  }
  legal.erase(no_move);
  for (const Move move : legal) grow_to(move, found, terms);
  return found;
}

}  // namespace ludex::scene
