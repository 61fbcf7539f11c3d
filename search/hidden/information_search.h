#pragma once

#include "search/agent_options.h"
#include "search/belief/particle.h"
#include "search/sampling_agent.h"

namespace ludex::hidden {

// What the searches of all threads are asked.
struct SearchTask {
  const belief::Particles* particles = nullptr;
  std::span<const Move> legal_moves;
  // The role's information set, by `key_after`. A tree that has it goes on from there.
  Word key = 1;
};

// Information-set MCTS (Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search", 2012):
// their MO-ISMCTS, or SO-ISMCTS with one observer. Unlike the paper, it draws determinizations
// from a weighted belief, tells nodes apart by percepts, and makes a batch of descents under virtual losses.
//
// It reads the task anew at each search, and ignores the state that it is given. `options` has all those of
// mcts.
std::unique_ptr<Sampler> make_information_search(const Seat& seat, const OptionValues& options,
                                                 const SearchTask& task, Random random);

}  // namespace ludex::hidden
