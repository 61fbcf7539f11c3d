#include "tournament/report/sums.h"

#include <algorithm>

#include "tournament/early_stop.h"

namespace ludex::report {

using tournament::MatchResult;

Meetings::Meetings(const std::vector<std::size_t>& agents)
    : comparisons(agents), counts(agents.size() * agents.size()) {}

void Meetings::add_round(const std::vector<std::vector<statistics::Placing>>& matches) {
  comparisons.add_round(matches);
  const std::size_t size = comparisons.size();
  for (const std::vector<statistics::Placing>& match : matches) {
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (cell / size == cell % size) continue;
      const double lead = statistics::lead_over(match, cell / size, cell % size);
      ++(lead > 0 ? counts[cell].wins : lead < 0 ? counts[cell].losses : counts[cell].draws);
    }
  }
}

PairingSums::PairingSums(const tournament::Pairing& pairing)
    : of_agent(pairing.agents().size()),
      meetings(pairing.agents()),
      seat_shares(pairing.round_size()),
      round_size_(pairing.round_size()) {}

void PairingSums::add(const MatchResult& match) {
  if (!round_.empty() && round_.front().id.number / round_size_ != match.id.number / round_size_) end_round();
  ++matches;
  round_.push_back(match);
}

void PairingSums::end_round() {
  // Without its partners, a match would favour a seat.
  if (!round_.empty() && std::ranges::none_of(round_, &MatchResult::is_void)) {
    add_agents_round();
    add_design_round();
  }
  round_.clear();
}

bool PairingSums::only_repeats() const {
  constexpr std::uint64_t telling_rounds = 5;
  return ended >= telling_rounds * round_size_ && distinct_.size() <= round_size_;
}

void PairingSums::add_agents_round() {
  std::vector<std::vector<statistics::Placing>> placings;
  std::vector<std::pair<double, double>> goals_and_seats(of_agent.size());
  for (const MatchResult& match : round_) {
    placings.push_back(placings_of(match, agents()));
    for (std::size_t index = 0; index < round_size_; ++index) {
      const std::size_t agent = placings.back()[index].agent;
      of_agent[agent].outcomes.add(match, index);
      of_agent[agent].costs.add(match, index);
      goals_and_seats[agent].first += match.seats[index].goal;
      goals_and_seats[agent].second += 1;
    }
  }
  for (std::size_t agent = 0; agent < of_agent.size(); ++agent)
    of_agent[agent].goal.add_round(goals_and_seats[agent].first / 100, goals_and_seats[agent].second);
  meetings.add_round(placings);
}

void PairingSums::add_design_round() {
  std::vector<double> shares(round_size_);
  double played = 0;
  double drawn = 0;
  double first_share = 0;
  double with_first = 0;
  for (const MatchResult& match : round_) {
    if (match.status != tournament::MatchStatus::played) continue;
    const std::vector<int> goals = match.goals();
    for (std::size_t seat = 0; seat < round_size_; ++seat)
      shares[seat] += statistics::share_of_win(goals, seat);
    played += 1;
    drawn += std::ranges::count(goals, std::ranges::max(goals)) > 1 ? 1 : 0;
    if (match.first_mover) {
      first_share += statistics::share_of_win(goals, *match.first_mover);
      with_first += 1;
    }
    ++ended;
    measures.add(match);
    if (distinct_.size() <= round_size_) distinct_.insert(match.moves);
  }
  for (std::size_t seat = 0; seat < round_size_; ++seat) seat_shares[seat].add_round(shares[seat], played);
  first_mover_share.add_round(first_share, with_first);
  draws.add_round(drawn, played);
}

}  // namespace ludex::report
