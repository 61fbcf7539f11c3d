#include "tournament/plan.h"

#include <algorithm>

namespace ludex::tournament {

std::vector<std::size_t> Pairing::agents() const {
  std::vector<std::size_t> distinct = lineup;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

std::vector<std::size_t> Pairing::seating(std::uint64_t match) const {
  std::vector<std::size_t> seats = lineup;
  // The round's digits in the factorial number system pick an order for all but the first.
  std::uint64_t digits = match / seats.size();
  for (std::size_t place = 1; place + 1 < seats.size(); ++place) {
    const std::size_t options = seats.size() - place;
    std::swap(seats[place], seats[place + digits % options]);
    digits /= options;
  }
  std::ranges::rotate(seats, seats.end() - static_cast<std::ptrdiff_t>(match % seats.size()));
  return seats;
}

std::uint64_t Plan::matches() const {
  std::uint64_t total = 0;
  for (const Pairing& pairing : pairings) total += pairing.matches;
  return total;
}

std::string Plan::lineup_text(const Pairing& pairing) const {
  std::vector<std::size_t> order = pairing.lineup;
  std::ranges::sort(order, {},
                    [&](std::size_t agent) { return std::pair(agent != pairing.challenger, agent); });
  std::string text;
  for (const std::size_t agent : order) text += (text.empty() ? "" : " v ") + agents[agent].name;
  return text;
}

}  // namespace ludex::tournament
