#include "tournament/report/sums.h"

#include "match/seats.h"
#include "tournament/early_stop.h"

namespace ludex::report {
namespace {

using tournament::MatchResult;

std::vector<int> goals_of(const MatchResult& match) {
  std::vector<int> goals;
  for (const tournament::SeatResult& seat : match.seats) goals.push_back(seat.goal);
  return goals;
}

void count(Result result, Counts& counts) {
  ++(result == Result::win ? counts.wins : result == Result::loss ? counts.losses : counts.draws);
}

}  // namespace

Meetings::Meetings(const std::vector<std::size_t>& agents)
    : comparisons(agents), counts(agents.size() * agents.size()) {}

void Meetings::add_round(const std::vector<std::vector<statistics::Placing>>& matches) {
  comparisons.add_round(matches);
  const std::size_t size = comparisons.size();
  for (const std::vector<statistics::Placing>& match : matches) {
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (cell / size == cell % size) continue;
      const double score = statistics::score_against(match, cell / size, cell % size);
      count(score > 0.5 ? Result::win : score < 0.5 ? Result::loss : Result::draw, counts[cell]);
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
    const std::vector<int> goals = goals_of(match);
    for (std::size_t index = 0; index < round_size_; ++index) {
      const tournament::SeatResult& seat = match.seats[index];
      const std::size_t agent = placings.back()[index].agent;
      OfAgent& sums = of_agent[agent];
      count(result_of(goals, index), sums.counts);
      if (match.forfeit == index) ++sums.forfeits;
      goals_and_seats[agent].first += seat.goal;
      goals_and_seats[agent].second += 1;
      sums.points += seat.score.value_or(0);
      sums.matches_with_points += seat.score ? 1 : 0;
      sums.cost += {seat.moves, seat.seconds, seat.slowest, seat.nodes, seat.playouts, seat.substituted};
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
    const std::vector<int> goals = goals_of(match);
    const int best = std::ranges::max(goals);
    const auto at_the_top = static_cast<double>(std::ranges::count(goals, best));
    const auto share_of = [&](std::size_t seat) { return goals[seat] == best ? 1 / at_the_top : 0; };
    for (std::size_t seat = 0; seat < round_size_; ++seat) shares[seat] += share_of(seat);
    played += 1;
    drawn += at_the_top > 1 ? 1 : 0;
    if (match.first_mover) {
      first_share += share_of(*match.first_mover);
      with_first += 1;
    }
    ++ended;
    steps += match.steps;
    shortest = std::min(shortest, match.steps);
    longest = std::max(longest, match.steps);
    decisions += match.decisions;
    choices += match.choices;
    if (distinct_.size() <= round_size_) distinct_.insert(match.moves);
  }
  for (std::size_t seat = 0; seat < round_size_; ++seat) seat_shares[seat].add_round(shares[seat], played);
  first_mover_share.add_round(first_share, with_first);
  draws.add_round(drawn, played);
}

}  // namespace ludex::report
