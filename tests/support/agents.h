#pragma once

#include <string>
#include <vector>

#include "arena/series.h"
#include "tests/support/analyse.h"

namespace ludex::test {

// The standing of the first agent.
Standing series(const Player& player, const std::vector<std::string>& agents, std::uint64_t games,
                std::uint64_t iterations);

// A bundled .gdl ruleset, on the fastest circuit.
Player bundled(const std::string& name, const std::map<std::string, std::string>& parameters = {});

}  // namespace ludex::test
