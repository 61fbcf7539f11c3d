#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "interpreter/state.h"
#include "ui/scene/text/story.h"

// What to draw: plain data, which the terminal and the browser both show. All text is the author's, in UTF-8.
namespace ludex::scene {

// Part of a tile's face: an area that fills from these sides inwards, or a path that joins them.
struct Region {
  bool is_path = false;
  std::string colour;
  std::string sides;  // some of "nesw", in that order

  friend bool operator==(const Region&, const Region&) = default;
};

// Anything that lies on a cell or in a zone. docs/writing/display.md lists the shapes and the colours.
struct Piece {
  std::string id;
  std::string shape = "disc";
  std::string colour = {};  // empty for none in particular
  std::string label = {};   // written on it, as a card's name is; may be empty
  std::string name = {};    // in words, as a reader would say it; never empty
  std::string text = {};    // a card's small print
  std::string cost = {};    // in its top corner
  std::string badge = {};   // in its bottom corner
  std::vector<std::string> notes = {};
  int count = 1;
  bool turned = false;  // on its side
  double dx = 0;        // from the centre of its cell, in cells, to the right
  double dy = 0;        // and up
  std::vector<Region> regions = {};
  std::vector<Piece> emblems = {};  // drawn on it

  friend bool operator==(const Piece&, const Piece&) = default;
};

struct Cell {
  std::string id;
  // Its centre, to the right and up. Neighbours are about 1 apart, and on squares, tiles and tracks both are
  // whole numbers. On hexes, x goes in halves and y in steps of hex_row_height.
  double x = 0;
  double y = 0;
  std::string name = {};   // in words; never empty
  std::string label = {};  // written on it
  std::string shape = {};  // empty for the board's usual one
  std::string colour = {};
  std::vector<Piece> pieces = {};  // the lowest first
  bool decides = false;            // its piece is in the line that ended the game

  friend bool operator==(const Cell&, const Cell&) = default;
};

inline constexpr double hex_row_height = 0.8660254037844386;

// A column's or a row's name, and its x or y.
struct Heading {
  double at = 0;
  std::string text;

  friend bool operator==(const Heading&, const Heading&) = default;
};

// A stretch of the rim, as players join in connection games.
struct BoardSide {
  std::string colour;
  std::vector<std::size_t> cells;

  friend bool operator==(const BoardSide&, const BoardSide&) = default;
};

struct Board {
  // A graph's links are drawn as lines, and a mosaic's linked cells touch. A track has two facing rows of
  // tall cells, its lowest and its highest, on which pieces pile up.
  enum class Kind : std::uint8_t { squares, hexes, graph, mosaic, tiles, track };

  Kind kind = Kind::squares;
  std::string title = {};  // empty if it is the only one
  std::string colour = {};
  std::vector<Cell> cells = {};
  std::vector<std::pair<std::size_t, std::size_t>> links = {};
  std::vector<BoardSide> sides = {};
  std::vector<Heading> columns = {};
  std::vector<Heading> rows = {};

  // For the player at the far side. A track is mirrored, so that both run the same way round.
  void flip() {
    const double across = kind == Kind::track ? 1 : -1;
    for (Cell& cell : cells) {
      cell.x *= across;
      cell.y = -cell.y;
    }
    for (Heading& column : columns) column.at *= across;
    for (Heading& row : rows) row.at = -row.at;
  }

  friend bool operator==(const Board&, const Board&) = default;
};

// A row of pieces off the board, such as a hand.
struct Zone {
  static constexpr int centre = 0;

  std::string id;
  std::string title = {};
  std::optional<Role> owner = {};
  int row = centre;  // otherwise from 1, at the owner's edge of the table
  bool small = false;
  std::vector<Piece> pieces = {};
  bool of_dice = false;  // so its unknown pieces are not drawn as cards
  int face_down = 0;     // how many more it holds, of which the viewer knows nothing

  friend bool operator==(const Zone&, const Zone&) = default;
};

struct Counter {
  std::optional<Role> owner;
  std::string name;
  std::string value;

  friend bool operator==(const Counter&, const Counter&) = default;
};

// Known facts of one name: a row of arguments for each.
struct FactTable {
  std::string name;
  std::vector<std::vector<std::string>> rows;

  friend bool operator==(const FactTable&, const FactTable&) = default;
};

// The ids of cells, zones, pieces or roles, any one of which will do.
using Click = std::vector<std::string>;

inline std::string role_id(Role role) { return "role " + std::to_string(role); }

struct SceneMove {
  Move move = no_move;
  std::string label;  // in words
  std::vector<Click> clicks =
      {};  // in order; none if it is not on the scene, and several moves may share them
  std::optional<Piece> preview = {};  // what it would put down
  std::string description = {};

  friend bool operator==(const SceneMove&, const SceneMove&) = default;
};

// Facts that lie on a board, with the ids of their cells.
using DrawnFacts = std::map<Term, std::string>;

struct Scene {
  bool advised = false;                   // the author has said how to draw the game
  std::vector<std::string> role_colours;  // for each role
  std::vector<Board> boards;
  std::vector<Zone> zones;
  std::vector<Counter> counters;
  std::vector<FactTable> facts;        // those that nothing above shows
  std::vector<FactTable> drawn_facts;  // the other known ones
  std::vector<SceneMove> moves;        // in the order given
  Caption phase;
  std::string prompt;  // what the role should do now, if it has moves
  std::string note;    // why something is missing, if it is

  friend bool operator==(const Scene&, const Scene&) = default;
};

}  // namespace ludex::scene
