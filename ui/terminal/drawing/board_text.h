#pragma once

#include "ui/terminal/drawing/legend.h"

namespace ludex::terminal {

std::string draw_board(const scene::Board& board, Legend& legend, const Style& style);

}  // namespace ludex::terminal
