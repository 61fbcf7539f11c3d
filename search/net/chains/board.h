#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "interpreter/state.h"

namespace ludex::net {

// The board of a connection game: a graph of cells, on which owners put stones to join its sides.
struct StoneBoard {
  static constexpr std::size_t most_cells = 384;
  static constexpr std::size_t most_neighbours = 8;
  static constexpr std::size_t most_sides = 6;
  static constexpr std::size_t most_owners = 4;

  using Cell = std::uint32_t;
  struct Stone {
    std::uint32_t owner = 0;
    Cell cell = 0;
  };

  StoneBoard() = default;
  // From what `sentences` gave. Throws InputError.
  StoneBoard(const std::vector<std::string>& sentences, TermStore& terms);
  // Each is (link CELL CELL), (side NAME CELL), (stone OWNER CELL FACT) or (move CELL MOVE).
  [[nodiscard]] std::vector<std::string> sentences(const TermStore& terms) const;

  std::vector<Term> cell_names, owner_names;
  std::vector<std::vector<Cell>> neighbours;  // for each cell
  std::vector<std::vector<Cell>> sides;
  std::unordered_map<Term, Stone> stones;  // by their facts
  std::unordered_map<Move, Cell> cells_of_moves;
};

}  // namespace ludex::net
