#include "tournament/early_stop.h"

#include <algorithm>
#include <cmath>

namespace ludex::tournament {

std::vector<statistics::Placing> placings_of(const MatchResult& result,
                                             const std::vector<std::size_t>& agents) {
  std::vector<statistics::Placing> placings;
  for (const SeatResult& seat : result.seats)
    placings.push_back(
        {static_cast<std::size_t>(std::ranges::find(agents, seat.agent) - agents.begin()), seat.goal});
  return placings;
}

EarlyStop::EarlyStop(const Pairing& pairing, const statistics::Hypotheses& hypotheses)
    : agents_(pairing.agents()), round_size_(pairing.round_size()), test_(hypotheses) {
  if (agents_.front() != pairing.challenger) std::ranges::reverse(agents_);
}

void EarlyStop::add(const MatchResult& result) {
  Round& round = waiting_[result.id.number / round_size_];
  ++round.matches;
  round.score += statistics::score_against(placings_of(result, agents_), 0, 1);
  round.is_void = round.is_void || result.is_void();
  for (; !waiting_.empty(); waiting_.erase(waiting_.begin()), ++next_round_) {
    const auto& [number, first] = *waiting_.begin();
    if (number != next_round_ || first.matches < round_size_) break;
    // The order of a sum can change its last bits.
    constexpr double grain = 1U << 30U;
    if (!first.is_void)
      test_.add_round(std::round(first.score * grain) / grain / static_cast<double>(round_size_));
  }
}

}  // namespace ludex::tournament
