#pragma once

#include <memory>

#include "interpreter/export/merged_moves.h"

namespace ludex::exporting {

// What might hold in some reachable state of a draft as it is now. It errs only towards too much.
class Possibilities {
 public:
  // The draft must be analysed. The search waits until a question needs it.
  explicit Possibilities(const Draft& draft);
  Possibilities(const Possibilities&) = delete;
  Possibilities& operator=(const Possibilities&) = delete;
  ~Possibilities();

  [[nodiscard]] const gdl::Program& program() const { return *program_; }

  // The values of `wanted` whenever the rule's body might hold. All three throw LimitError past the budget.
  Tuples values(const Rule& rule, Patterns wanted);
  Tuples values(const Rule& scope, Literal condition, Patterns wanted);
  Tuples tuples_of(RelationId relation);

 private:
  struct Search;

  [[nodiscard]] std::string costliest_line() const;

  std::shared_ptr<const gdl::Program> program_;
  MergedMoves moves_;
  std::uint64_t work_;
  std::unique_ptr<Search> search_;
  std::string failure_;
};

// For a LimitError from Possibilities. `need` says what the values were wanted for.
Obstacle ungroundable(Span span, std::string_view need, const LimitError& limit);

}  // namespace ludex::exporting
