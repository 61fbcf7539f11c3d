#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "interpreter/circuit/steps/move_sums.h"

namespace ludex::circuit {

// Writes sums over moves as sums over a table's lines. A line on which the condition varies asks a lookup,
// such as "the piece on the chosen row's square is a rook". Lookups that agree wherever both matter are one.
class SumCover {
 public:
  SumCover(const MoveTable& table, const std::vector<MoveSums::Sum>& sums);

  [[nodiscard]] std::size_t gates() const;
  // For each sum, the products whose disjunction it is.
  std::vector<Signals> build(const MoveSums::Lines& lines, Circuit& circuit) const;

 private:
  using Axis = std::size_t;  // 0 for rows and 1 for columns
  using Line = std::uint32_t;
  // A condition for some of the lines of one axis, sorted by line. The other lines don't matter.
  using Lookup = std::vector<std::pair<Line, Signal>>;

  class LookupPool {
   public:
    std::size_t add(const Lookup& lookup);
    std::vector<Lookup> lookups;

   private:
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders_;  // by line and condition
  };

  struct Product {
    Axis axis = 0;
    Line line = 0;
    Signal condition;
    std::optional<std::size_t> lookup;  // across the line, in place of the condition
  };

  [[nodiscard]] Line line_of(std::size_t move, Axis axis) const;
  [[nodiscard]] std::vector<Line> lines_with_open_terms(const MoveSums::Sum& sum, Axis axis) const;
  std::vector<Product> cover(const MoveSums::Sum& sum);
  void take_whole_lines(const MoveSums::Sum& sum, Axis axis, std::vector<Product>& products);
  void merge_lookups(Axis axis);

  const MoveTable& table_;
  std::array<std::vector<std::vector<std::size_t>>, 2> moves_on_;  // for each axis and line
  std::array<LookupPool, 2> pools_;                                // for the products of each axis
  std::vector<std::vector<Product>> products_;
  // For each move, in the sum at hand:
  Signals conditions_;
  std::vector<bool> covered_;
};

}  // namespace ludex::circuit
