#pragma once

#include "search/auto/teacher.h"

namespace ludex::train {

// The teacher of `auto`. It gives up early on a game that is too slow to learn in the time.
std::optional<net::Network> learn_in_the_start_clock(const Game& game, const automatic::Allowance& allowance);

}  // namespace ludex::train
