#pragma once

#include <functional>
#include <optional>

#include "interpreter/circuit/circuit.h"
#include "interpreter/ground/extents.h"
#include "interpreter/relational/evaluator.h"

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
  using Sink = std::function<void(const Term* head, circuit::Signal condition)>;

  RuleJoin(const Database& database, Extents& extents, WorkMeter& meter);

  // The heads that might hold, taking negations of changing relations to be true.
  void find_possible(const gdl::Rule& rule, std::optional<NewRows> only_with, const Sink& sink);
  // The heads with their conditions. The signals of the relations in the body must be ready.
  void build_conditions(const gdl::Rule& rule, circuit::Circuit& circuit, const Sink& sink);

 private:
  struct Bindings;
  class Stage;

  void join(const gdl::Rule& rule, std::optional<NewRows> only_with, const Sink& sink);
  std::vector<const gdl::Literal*> order_body(const gdl::Rule& rule, std::optional<NewRows> only_with);

  const gdl::Program& program_;
  TermStore& terms_;
  Extents& extents_;
  WorkMeter& meter_;
  QueryEvaluator evaluator_;
  circuit::Circuit* circuit_ = nullptr;
};

// The disjunction of the conditions given for each row.
circuit::Signals any_by_row(circuit::Circuit& circuit, std::vector<std::pair<Row, circuit::Signal>> ways,
                            Row rows);

}  // namespace ludex::relational
