#pragma once

#include "ui/scene/grid/grids.h"

// What kind of board a grid is, from how the game goes on it. No name of a file, fact or move is read.
namespace ludex::scene {

// If the game ends just when a chain of six-sided cells joins two opposite sides, only that board is kept.
void recognise_hexes(std::vector<Grid>& grids, const std::vector<Sample>& samples, const TermStore& terms);

// Boards that would lie side by side are put together, if a fixed relation says where their squares lie.
void join_blocks(std::vector<Grid>& grids, const Game& game);

// Chequering, draughtsmen, owners, which way up, and falling pieces.
void recognise_styles(Grids& found, const std::vector<Sample>& samples, const TermStore& terms);

}  // namespace ludex::scene
