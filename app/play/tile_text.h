#pragma once

#include "app/play/legend.h"

namespace ludex::app::play {

std::string draw_tile_board(const view::Board& board, Legend& legend, const Style& style);

// Pieces with regions, side by side, each over its caption.
std::string draw_tiles(const std::vector<std::pair<view::Piece, std::string>>& tiles, Legend& legend,
                       const Style& style);

}  // namespace ludex::app::play
