#pragma once

#include "app/play/legend.h"

namespace ludex::app::play {

std::string draw_board(const view::Board& board, Legend& legend, const Style& style);

}  // namespace ludex::app::play
