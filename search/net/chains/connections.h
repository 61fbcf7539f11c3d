#pragma once

#include <utility>

#include "search/net/chains/cell_set.h"

namespace ludex::net {

// How near an owner's stones are to each side of a board, by virtual connections (Anshelevich, 2002): those
// that an opponent cannot cut, since there are two ways to make them. It does not check that two such
// connections keep clear of each other, so it may be too hopeful. The board must outlive it.
template <class Cells>
class Connections {
 public:
  using Cell = StoneBoard::Cell;
  static constexpr std::size_t levels = 4;
  // Each has the cells, its own or empty, that the owner can tie to something with that many stones
  // elsewhere.
  using Levels = std::array<Cells, levels>;

  // Stones that are adjacent or bridged.
  struct Chain {
    Cells stones;
    Cells around;  // the empty cells that are so to any of them
  };

  explicit Connections(const StoneBoard& board);

  void set_empty(const Cells& empty);
  // After that.
  void set_stones(const Cells& own);
  // After both.
  [[nodiscard]] Levels distances_to(std::size_t side) const;
  [[nodiscard]] const std::vector<Chain>& chains() const { return chains_; }
  [[nodiscard]] Cells next_to(const Cells& cells) const { return spread(cells, adjacent_); }
  // The empty cells over which its stones are bridged to each other or to a side.
  [[nodiscard]] Cells carriers() const;

 private:
  // It holds while both of its carriers are empty.
  struct Bridge {
    Cells carriers;
    Cells ends;  // the cell at its other end, unless that is a side
    std::size_t side = StoneBoard::most_sides;
  };

  static Cells spread(const Cells& cells, const std::vector<Cells>& images) {
    Cells all;
    cells.for_each([&](Cell cell) { all |= images[cell]; });
    return all;
  }
  void add_bridges(Cell from, Cell first, Cell second);
  [[nodiscard]] bool holds(const Bridge& bridge) const { return !(bridge.carriers - empty_).any(); }
  [[nodiscard]] Cells needed_to_tie(Cell cell, const Cells& stones, std::size_t side) const;
  [[nodiscard]] bool has_two_ways(const Chain& chain, const Cells& reached, std::size_t side) const;

  std::vector<Cells> adjacent_;
  std::vector<Cells> sides_;
  std::vector<std::vector<Bridge>> bridges_;  // from each cell

  Cells empty_, own_;
  std::vector<Cells> tied_;  // to each cell: those that are adjacent or bridged
  std::array<Cells, StoneBoard::most_sides + 1> bridged_to_;  // each side; the last is scratch
  std::vector<Chain> chains_;
};

template <class Cells>
Connections<Cells>::Connections(const StoneBoard& board)
    : adjacent_(board.neighbours.size()), sides_(board.sides.size()), bridges_(adjacent_.size()) {
  for (Cell cell = 0; cell < adjacent_.size(); ++cell) {
    for (const Cell other : board.neighbours[cell]) adjacent_[cell].add(other);
  }
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    for (const Cell cell : board.sides[side]) sides_[side].add(cell);
  }
  for (Cell from = 0; from < adjacent_.size(); ++from) {
    for (const Cell first : board.neighbours[from]) {
      for (const Cell second : board.neighbours[from]) {
        if (first < second) add_bridges(from, first, second);
      }
    }
  }
  tied_ = adjacent_;
}

template <class Cells>
void Connections<Cells>::add_bridges(Cell from, Cell first, Cell second) {
  Cells carriers, near = adjacent_[from];
  carriers.add(first);
  carriers.add(second);
  near.add(from);
  if (const Cells ends = (adjacent_[first] & adjacent_[second]) - near; ends.any())
    bridges_[from].push_back({carriers, ends});
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    if (!sides_[side].has(from) && !(carriers - sides_[side]).any())
      bridges_[from].push_back({carriers, {}, side});
  }
}

// The states of a search differ little, so only the cells beside a change are looked at again.
template <class Cells>
void Connections<Cells>::set_empty(const Cells& empty) {
  const Cells stale = next_to((empty - empty_) | (empty_ - empty));
  empty_ = empty;
  for (Cells& cells : bridged_to_) cells = cells - stale;
  stale.for_each([&](Cell cell) {
    Cells tied = adjacent_[cell];
    for (const Bridge& bridge : bridges_[cell]) {
      if (!holds(bridge)) continue;
      tied |= bridge.ends;
      bridged_to_[bridge.side].add(cell);
    }
    tied_[cell] = tied;
  });
}

template <class Cells>
void Connections<Cells>::set_stones(const Cells& own) {
  own_ = own;
  chains_.clear();
  for (Cells rest = own; rest.any();) {
    Cells stones, around, fresh;
    for (fresh.add(rest.first()); fresh.any(); fresh = around & rest) {
      stones |= fresh;
      rest = rest - fresh;
      around |= spread(fresh, tied_);
    }
    chains_.push_back({stones, around & empty_});
  }
}

// The cells that every tie between them depends on.
template <class Cells>
Cells Connections<Cells>::needed_to_tie(Cell cell, const Cells& stones, std::size_t side) const {
  if ((adjacent_[cell] & stones).any() || (side < sides_.size() && sides_[side].has(cell))) return {};
  Cells needed = empty_;
  for (const Bridge& bridge : bridges_[cell]) {
    const bool leads_there = (bridge.ends & stones).any() || (side < sides_.size() && bridge.side == side);
    if (leads_there && holds(bridge)) needed = needed & bridge.carriers;
  }
  return needed;
}

// Whether one stone would tie the chain to the side or to the stones `reached`, whichever cell is taken
// first.
template <class Cells>
bool Connections<Cells>::has_two_ways(const Chain& chain, const Cells& reached, std::size_t side) const {
  const Cells ways = chain.around & reached;
  if (ways.count() < 2) return false;
  Cells cuts = empty_;
  ways.for_each([&](Cell way) {
    if (!cuts.any()) return;
    const Cells inner = needed_to_tie(way, chain.stones, StoneBoard::most_sides);
    const Cells outer = needed_to_tie(way, reached & own_, side);
    if ((inner & outer).any()) return;
    Cells needed = inner | outer;
    needed.add(way);
    cuts = cuts & needed;
  });
  return !cuts.any();
}

template <class Cells>
typename Connections<Cells>::Levels Connections<Cells>::distances_to(std::size_t side) const {
  Levels at;
  Cells reached = (sides_[side] | bridged_to_[side]) & (own_ | empty_);
  Cells earlier;
  for (std::size_t level = 0; level < levels; ++level) {
    if (level > 0) reached |= spread(at[level - 1] & empty_, tied_) & (own_ | empty_);
    for (const Chain& chain : chains_) {
      if ((chain.stones & reached).any()) reached |= chain.stones | chain.around;
    }
    for (bool has_grown = level == 0; std::exchange(has_grown, false);) {
      for (const Chain& chain : chains_) {
        if ((chain.stones & reached).any() || !has_two_ways(chain, reached, side)) continue;
        reached |= chain.stones | chain.around;
        has_grown = true;
      }
    }
    at[level] = reached - earlier;
    earlier = reached;
  }
  return at;
}

template <class Cells>
Cells Connections<Cells>::carriers() const {
  Cells found;
  own_.for_each([&](Cell stone) {
    for (const Bridge& bridge : bridges_[stone]) {
      if (holds(bridge) && ((bridge.ends & own_).any() || !bridge.ends.any())) found |= bridge.carriers;
    }
  });
  return found;
}

}  // namespace ludex::net
