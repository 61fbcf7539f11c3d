#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "interpreter/circuit/steps/selector.h"
#include "interpreter/state.h"

namespace ludex::circuit {

// The moves that one draw picks among, in rows and columns. With, say, a row for each square moved from and a
// column for each square moved to, the rules' questions about the move are mostly about its row or column.
struct MoveTable {
  // Roles share a draw if at most one of them is ever without its idle move, which is then its only one.
  struct Drawer {
    Role role = 0;
    std::optional<Slot> idle;  // the move's number
  };
  // Rows that never have legal moves at once are alternatives, and share a row of the selector.
  struct Row {
    std::uint32_t shared = 0;
    std::uint32_t alternative = 0;
    // Where they are needed to tell it from the other alternatives: the drawer that is not idle, and a fluent
    // that holds.
    std::optional<std::size_t> drawer;
    std::optional<Slot> fluent;
  };
  struct Entry {
    std::size_t drawer = 0;
    Slot move = 0;  // its number among the role's
    Slot slot = 0;  // its input
    std::uint32_t row = 0;
    std::uint32_t column = 0;
  };

  std::vector<Drawer> drawers;
  std::vector<Row> rows;
  std::size_t shared_rows = 0;
  std::size_t columns = 0;
  std::vector<Entry> entries;

  // `join` gives a cell's weight from those of its entries.
  [[nodiscard]] WeightTable weights(const std::function<Number(const Entry&)>& weight_of,
                                    const std::function<Number(const std::vector<Number>&)>& join) const;
};

}  // namespace ludex::circuit
