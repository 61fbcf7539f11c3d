#pragma once

#include "gdl/analysis/chase.h"
#include "gdl/infix/state/call_chains.h"

namespace ludex::gdl::infix {

// Proves how often chains are followed in one step. It knows those that were made before it, and the program
// must not change while it is asked. `same` marks the columns in which the times in question agree. They also
// agree in the mover where only one role can act.
class ChainProver {
 public:
  // `actors` has the relation of each phase.
  ChainProver(const CallChains& chains, const std::vector<RelationId>& actors, const Context& context);

  [[nodiscard]] bool has_one_mover(const CallChain& chain) const {
    return lone_actors_.contains(chain.actors);
  }
  // True unless it can prove otherwise.
  bool may_meet(const CallChain& a, const CallChain& b, Chase::Columns same);
  // The columns that it takes to tell apart the times that the chain is followed. With none, that is once.
  std::vector<std::size_t> varying_columns(const CallChain& chain, Chase::Columns same,
                                           std::optional<std::size_t> ignored = {});

 private:
  Chase chase_;
  std::set<RelationId> lone_actors_;  // the relations for who acts that never hold of two roles
};

}  // namespace ludex::gdl::infix
