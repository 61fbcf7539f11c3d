#pragma once

#include <functional>
#include <memory>

#include "search/minimax/searcher.h"

namespace ludex::minimax {

using EvaluatorMaker = std::function<std::unique_ptr<eval::Evaluator>(StateMachine&)>;

std::unique_ptr<Agent> make_minimax_agent(const Seat& seat, const MinimaxSettings& settings,
                                          const EvaluatorMaker& make_evaluator);

}  // namespace ludex::minimax
