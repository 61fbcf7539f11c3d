#pragma once

#include <vector>

#include "interpreter/native/planes.h"

namespace ludex::native {

// Some playouts of one start, and the lanes that play them.
struct Share {
  std::size_t start = 0;
  std::size_t first_lane = 0;
  std::size_t end_lane = 0;
  std::uint64_t next_playout = 0;
  std::uint64_t to_begin = 0;

  template <class Visit>
  void for_each_word(const Visit& visit) const {
    for (std::size_t word = first_lane / 64; word * 64 < end_lane; ++word)
      visit(word, Lanes::range_in_word(first_lane, end_lane, word));
  }
};

// The playouts from `first` on that one batch can take.
std::vector<Share> share_out(std::uint64_t first, std::size_t starts, std::uint64_t each, bool restarting);

// Each share that has ended, and whose lanes are all idle, takes over a part of one that has most left to
// begin.
void relieve_busy_shares(std::vector<Share>& shares, const Lanes& active);

}  // namespace ludex::native
