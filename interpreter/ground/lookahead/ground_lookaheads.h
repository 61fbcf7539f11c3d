#pragma once

#include <memory>
#include <vector>

#include "gdl/analysis/lookahead.h"
#include "interpreter/circuit/ground_game.h"
#include "interpreter/ground/extents.h"
#include "interpreter/ground/rule_costs.h"

namespace ludex::relational {

// The expansion of an `after` would ground its condition once for every move. So the grounder takes the
// condition as it was written, and varies its gates. This gives those rules, each with its old number, or
// null if play uses no `after`.
std::shared_ptr<const gdl::Program> with_lookaheads_as_written(const gdl::Program& program);

// The gates of each `after` in such a program.
class GroundLookaheads {
 public:
  GroundLookaheads(const gdl::Program& program, Extents& extents, circuit::GroundGame& game);

  // The relations whose first two columns are a role and a move that it is supposed to make.
  [[nodiscard]] std::vector<gdl::RelationId> posed_relations() const;
  // Takes the signals that a relation's rules give. Those of an `after` are replaced by stand-ins.
  void intercept(gdl::RelationId relation, circuit::Signals& signals);
  // Defines the stand-ins, once the game has its next state.
  void finish(WorkMeter& meter, RuleCosts& costs);

 private:
  struct Pending {
    gdl::Lookahead relations;
    circuit::Signals premises = {};  // for each tuple that is posed
    // For each answer:
    std::vector<Row> posed = {};
    circuit::Signals conditions = {};
    circuit::Signals stand_ins = {};
  };

  [[nodiscard]] bool waits_for_another(const Pending& lookahead) const;
  void define(const Pending& lookahead, WorkMeter& meter);

  const gdl::Program& program_;
  Extents& extents_;
  circuit::GroundGame& game_;
  std::vector<Pending> pending_;
};

}  // namespace ludex::relational
