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

// A board of hexagons, on which each of two kinds of stone joins two opposite sides.
struct HexSides {
  bool is_mirrored = false;                  // x and y rise together along the third way
  std::array<std::vector<Term>, 2> joiners;  // the values of the stones that go along each axis
};

struct GridStyle {
  std::optional<int> dark_parity;  // of x + y, if it is chequered
  bool has_draughtsmen = false;
  bool has_holes = false;
  std::optional<Role> far_role;  // it starts at the top, and so sees the board turned
  std::map<char, Role> movers_by_initial;
  std::optional<HexSides> hexes;
};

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
  std::set<Square> squares;    // if the facts name every square; otherwise empty, for the whole rectangle
  std::vector<Square> blocks;  // with three axes, where each board lies; if empty, they lie in a row
  GridStyle style;

  // What a fact of the layer puts on its square. Nothing if it says that the square is blank.
  [[nodiscard]] std::optional<std::vector<Term>> values_in(std::vector<Term> leaves,
                                                           const Layer& layer) const;
  // The board that a square lies on, with three axes.
  [[nodiscard]] int block_of(const Square& square) const;
  // Blocks lie a square apart.
  [[nodiscard]] std::optional<Square> square_at(std::span<const Term> leaves, std::size_t first,
                                                const TermStore& terms) const;
};

// Where in a move's leaves a square is named, or just a column, a row or one of several boards.
struct MoveCoordinate {
  enum class Kind : std::uint8_t { square, column, row, block };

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
