#pragma once

#include <span>
#include <vector>

#include "search/agent.h"

namespace ludex {

// An agent that can say how likely it is to make each move is this too. `ludex exploit` then measures it
// exactly, and need not sample it.
class KnownOdds {
 public:
  virtual ~KnownOdds() = default;

  // For each legal move, in any match in which its role has observed `seen`. It is asked only once it has
  // made a choice. Empty if the odds there depend on its seed or on a search.
  [[nodiscard]] virtual std::vector<double> odds_after(std::span<const Observation> seen,
                                                       const Turn& turn) const = 0;
};

}  // namespace ludex
