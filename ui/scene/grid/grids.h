#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ui/scene/grid/axis.h"
#include "ui/scene/grid/square_names.h"

// Square grids, recognised from the facts of random play in a game without display advice.
namespace ludex::scene {

// Facts or moves of one name and one number of leaves.
using Family = std::pair<Term, std::size_t>;
using Square = std::array<int, 2>;

struct Grid {
  // Facts that lie on it. Their leaves from `first` on are the coordinates, and the others say what is there.
  struct Layer {
    Family family;
    std::size_t first = 0;
    std::set<Term> blanks = {};
  };

  // The last two are x and y. One more before them picks among boards side by side, and two more among the
  // blocks of a larger grid.
  std::vector<Axis> axes;
  std::vector<Layer> layers;
  std::set<Square> squares;  // if the facts name every square; otherwise empty, for the whole rectangle

  // Blocks lie a square apart.
  [[nodiscard]] std::optional<Square> square_at(std::span<const Term> leaves, std::size_t first,
                                                const TermStore& terms) const;
};

// Where in a move's leaves a square is named, or just a column or a row.
struct MoveCoordinate {
  enum class Kind : std::uint8_t { square, column, row };

  Kind kind = Kind::square;
  std::size_t grid = 0;
  std::size_t first = 0;

  friend auto operator<=>(const MoveCoordinate&, const MoveCoordinate&) = default;
};

struct Grids {
  std::vector<Grid> grids;
  std::map<Family, std::vector<MoveCoordinate>> coordinates;  // for each family of moves, in order
  SquareNames names = {};  // to spread a fact or a move by, before its leaves are read
};

std::vector<Grid> recognise_grids(const std::vector<Sample>& samples, const TermStore& terms);
// A move points at a square if that square often changes with it. The grids grow to all that moves point at.
Grids find_move_coordinates(std::vector<Grid> grids, const std::vector<Sample>& samples,
                            const TermStore& terms);

}  // namespace ludex::scene
