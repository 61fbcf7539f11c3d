#pragma once

#include <optional>

#include "interpreter/ground/settled_heads.h"

namespace ludex::relational {

// Finds a rule's ground instances a table at a time. After each literal it drops the variables that are no
// longer needed, which keeps both the work and the circuit far smaller than the number of instances.
class RuleJoin {
 public:
  // The rows of one literal's view from `first_row` on.
  struct NewRows {
    const gdl::Literal* literal;
    Row first_row;
  };

  RuleJoin(const Database& database, Extents& extents, WorkMeter& meter);

  // The heads that might hold, taking negations of changing relations to be true.
  void find_possible(const NumericRule& rule, std::optional<NewRows> only_with, const HeadSink& sink);
  // Those that follow from values which the rule's symbolic numbers have gained since it was last joined.
  void find_with_new_values(const NumericRule& rule, const HeadSink& sink);
  // The heads with their conditions. The signals of the relations in the body must be ready.
  void build_conditions(const NumericRule& rule, NumberGates& gates, const HeadSink& sink);

 private:
  void join(const NumericRule& numeric, std::optional<NewRows> only_with, const HeadSink& sink);
  void give_heads(const NumericRule& numeric, const JoinRows& bindings, Bound& bound, const HeadSink& sink);
  std::vector<const gdl::Literal*> order_body(const NumericRule& rule, std::optional<NewRows> only_with);

  const gdl::Program& program_;
  JoinContext context_;
};

}  // namespace ludex::relational
