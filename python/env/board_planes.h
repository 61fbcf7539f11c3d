#pragma once

#include "python/env/playable.h"

namespace ludex::env {

// The entries of an observation, laid out over the game's board.
struct BoardPlanes {
  static constexpr std::int32_t nothing = -1;

  std::vector<std::string> names;
  std::size_t height = 0;
  std::size_t width = 0;
  std::vector<std::int32_t> entries;  // for each plane, row and column
};

// A plane for each kind of fact on the board. Then come planes of one value: for each player, and for each
// other fact if those are few. Throws InputError if the facts show no board.
BoardPlanes find_board_planes(const Playable& playable, const Deadline& deadline);

}  // namespace ludex::env
