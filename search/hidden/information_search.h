#pragma once

#include "search/agent_options.h"
#include "search/belief/particle.h"
#include "search/sampling_agent.h"

namespace ludex::hidden {

// What the searches of all threads are asked.
struct SearchTask {
  const belief::Particles* worlds = nullptr;
  std::span<const Move> legal_moves;
};

// Information-set MCTS (Cowling, Powley and Whitehouse, 2012) on one thread. It answers the question as that
// stands at each search, and ignores the state that it is given. `options` has all those of mcts.
std::unique_ptr<Sampler> make_information_search(const Seat& seat, const OptionValues& options,
                                                 const SearchTask& question, Random random);

}  // namespace ludex::hidden
