#include "interpreter/native/lane_shares.h"

#include <algorithm>

#include "base/assert.h"

namespace ludex::native {

std::vector<Share> share_out(std::uint64_t first, std::size_t starts, std::uint64_t each, bool restarting) {
  const std::size_t first_start = first / each;
  const std::size_t count = std::min(starts - first_start, lane_count);
  std::vector<Share> shares;
  for (std::size_t lane = 0; shares.size() < count && lane < lane_count; lane = shares.back().end_lane) {
    const std::uint64_t left = each - first % each;
    const std::size_t lanes =
        std::min<std::uint64_t>(left, restarting ? lane_count / count : lane_count - lane);
    shares.push_back({first / each, lane, lane + lanes, first, restarting ? left : lanes});
    first += shares.back().to_begin;
  }
  LUDEX_ASSERT(!shares.empty() && shares.back().end_lane <= lane_count);
  return shares;
}

}  // namespace ludex::native
