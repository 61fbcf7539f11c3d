#pragma once

#include "ui/terminal/drawing/legend.h"

namespace ludex::terminal {

std::string draw_tile_board(const scene::Board& board, Legend& legend, const Style& style);

// Pieces with regions, side by side, each over its caption.
std::string draw_tiles(const std::vector<std::pair<scene::Piece, std::string>>& tiles, Legend& legend,
                       const Style& style);

}  // namespace ludex::terminal
