#pragma once

#include <optional>
#include <vector>

#include "gdl/analysis/chase.h"

namespace ludex::relational {

// Says where tuples exclude each other, so that they can be read as one number: a var has one value, a role
// makes one move, and the chase shows what follows for derived relations.
class ExclusiveRows {
 public:
  explicit ExclusiveRows(const gdl::Program& program) : program_(program) {}

  // Whether two tuples that fit the literal in one step, and agree on the `key`, agree on the `variable` too.
  bool determines(const gdl::Literal& literal, const std::vector<gdl::Variable>& key, gdl::Variable variable);

  // Whether the keyword `weight` or `preference` never gives a move two weights at once.
  bool gives_one_weight(gdl::RelationId keyword);

 private:
  gdl::Chase& chase();
  [[nodiscard]] bool is_value_of_a_var(const gdl::Pattern& fact, const std::vector<gdl::Variable>& key) const;

  const gdl::Program& program_;
  std::optional<gdl::Chase> chase_;  // made when first needed
};

}  // namespace ludex::relational
