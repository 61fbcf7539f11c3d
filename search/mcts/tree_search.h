#pragma once

#include "search/agent_options.h"
#include "search/sampling_agent.h"

namespace ludex::mcts {

// One tree of states. An iteration is one descent of it.
std::unique_ptr<Sampler> make_tree_search(const Seat& seat, const OptionValues& options, Random random);

}  // namespace ludex::mcts
