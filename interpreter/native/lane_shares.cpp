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

void relieve_busy_shares(std::vector<Share>& shares, const Lanes& active) {
  const auto lanes_of = [](const Share& share) { return share.end_lane - share.first_lane; };
  const auto backlog = [&](const Share& share) { return share.to_begin / lanes_of(share); };
  for (Share& share : shares) {
    bool has_ended = share.to_begin == 0;
    share.for_each_word(
        [&](std::size_t word, std::uint64_t own) { has_ended &= (active.words[word] & own) == 0; });
    if (!has_ended) continue;
    Share& busy = *std::ranges::max_element(shares, {}, backlog);
    if (backlog(busy) == 0) return;
    share.start = busy.start;
    share.to_begin = busy.to_begin - busy.to_begin * lanes_of(busy) / (lanes_of(busy) + lanes_of(share));
    busy.to_begin -= share.to_begin;
    share.next_playout = busy.next_playout + busy.to_begin;
  }
}

}  // namespace ludex::native
