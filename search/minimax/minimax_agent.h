#pragma once

#include <functional>
#include <memory>

#include "search/minimax/searcher.h"

namespace ludex::minimax {

using LeafMaker = std::function<std::unique_ptr<Leaves>(StateMachine&)>;

std::unique_ptr<Agent> make_minimax_agent(const Seat& seat, const MinimaxSettings& settings,
                                          const LeafMaker& make_leaves);

}  // namespace ludex::minimax
