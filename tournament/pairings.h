#pragma once

#include "gdl/diagnostics.h"
#include "tournament/spec/spec.h"

namespace ludex::tournament {

// Who meets whom in one game with this many seats. It reports unknown names and impossible pairings.
std::vector<Pairing> pairings_for(const Spec& spec, std::size_t game, std::size_t seats,
                                  gdl::Diagnostics& diagnostics);

}  // namespace ludex::tournament
