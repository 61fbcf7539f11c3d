#pragma once

#include "interpreter/export/draft.h"

namespace ludex::exporting {

// Beneath an `after`, each relation has a copy with the supposed role and move as its first arguments. To
// list what a copy might hold for each move can take thousands of times the work of the game itself. This
// takes all the moves as one, which errs only towards too much.
class MergedMoves {
 public:
  // It merges nothing if some rule needs the moves apart, as a total beneath an `after` does.
  explicit MergedMoves(const gdl::Program& program);

  [[nodiscard]] Rule merged(Rule rule) const;
  [[nodiscard]] gdl::Program merged(gdl::Program program) const;

 private:
  [[nodiscard]] bool reads_a_copy(const Literal& literal) const;
  [[nodiscard]] bool needs_moves_apart(const Rule& rule) const;

  std::set<RelationId> copies_;
};

}  // namespace ludex::exporting
