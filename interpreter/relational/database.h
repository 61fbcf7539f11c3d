#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gdl/program.h"
#include "interpreter/game.h"
#include "interpreter/relational/table.h"

namespace ludex::relational {

struct FixedRelation {
  explicit FixedRelation(TupleTable all_tuples);

  TupleTable tuples;
  std::vector<double> distinct_values;  // for each column
};

// A program, with the parts of it that never change worked out. Immutable once built.
class Database {
 public:
  explicit Database(std::shared_ptr<const gdl::Program> program, const Deadline& deadline = {});

  [[nodiscard]] const gdl::Program& program() const { return *program_; }
  [[nodiscard]] const GameTraits& traits() const { return traits_; }

  // Null if the relation changes during play, or is too large to list and so is derived on demand.
  [[nodiscard]] const FixedRelation* fixed(gdl::RelationId relation) const {
    return fixed_[relation] ? &*fixed_[relation] : nullptr;
  }

 private:
  void list_fixed_relations(const Deadline& deadline);

  std::shared_ptr<const gdl::Program> program_;
  std::vector<std::optional<FixedRelation>> fixed_;
  GameTraits traits_;
};

}  // namespace ludex::relational
