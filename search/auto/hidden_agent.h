#pragma once

#include "search/agent_spec.h"

namespace ludex::automatic {

// What `auto` is in a game with hidden information. `options` are its own.
std::unique_ptr<Agent> make_hidden_agent(const Seat& seat, const OptionValues& options);

}  // namespace ludex::automatic
