#pragma once

#include "search/agent_options.h"
#include "search/eval/evaluator.h"
#include "search/sampling_agent.h"

namespace ludex::mcts {

// One tree of states. An iteration is one descent of it. `network` makes evaluators that take the place of
// the option `net`.
std::unique_ptr<Sampler> make_tree_search(const Seat& seat, const OptionValues& options, Random random,
                                          std::function<std::unique_ptr<eval::Evaluator>()> network = {});

}  // namespace ludex::mcts
