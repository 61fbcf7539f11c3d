#pragma once

#include <vector>

#include "interpreter/native/compiled_rules.h"

namespace ludex::native {

// Uniformly random playouts that never leave the lanes.
//
// Each start has its own range of lanes. All lanes are in the same phase, so a lane joins when the cycle
// comes round to the phase of its start. When its game ends it is scored and starts again, until the start
// has had its playouts.
class LanePlayouts {
 public:
  LanePlayouts(const CompiledRules& rules, Workspace& workspace);

  PlayoutResults play(States starts, std::uint64_t playouts_per_start, Random& random,
                      const Deadline& deadline);

 private:
  class Batch;

  [[nodiscard]] std::size_t phase_of(const State& state) const;

  const CompiledRules& rules_;
  Workspace& workspace_;
  Planes starts_;
  std::vector<std::size_t> certain_facts_;  // how many each phase has
};

}  // namespace ludex::native
