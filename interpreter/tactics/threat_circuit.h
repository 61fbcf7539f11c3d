#pragma once

#include "interpreter/tactics/winning_sets.h"

namespace ludex::tactics {

// For each fact that would complete one of a role's winning sets:
struct ThreatSignals {
  // The rest of a set holds, and a legal move adds this fact if no other role has a choice.
  circuit::Signals ripe;
  // The rest of a set holds, and nothing that stands in this fact's place does. It may be ripe only later.
  circuit::Signals open;
};

// `facts` has the signal in `circuit` for each fluent. There are none if the role has no choice with those.
ThreatSignals threat_signals(const circuit::GroundGame& rules, Role role, const WinningSets& wins,
                             const circuit::Signals& facts, circuit::Circuit& circuit, WorkMeter& meter);

}  // namespace ludex::tactics
