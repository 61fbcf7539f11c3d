#include "authoring/balance/seats.h"

#include "base/digest.h"
#include "base/statistics/comparisons.h"
#include "base/statistics/distributions.h"
#include "base/statistics/samples.h"

namespace ludex::balance {

SeatCounter::SeatCounter(const Game& game) {
  for (const Role role : game.traits().players()) seats_.push_back({game.role_name(role)});
}

void SeatCounter::add(const tournament::MatchResult& match, std::size_t turns) {
  const std::vector<int>& goals = goals_[match.id.number] = match.goals();
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    OfSeat& own = seats_[seat];
    own.goal.add_round(goals[seat] / 100.0, 1);
    own.wins.add_round(statistics::share_of_win(goals, seat), 1);
    if (const auto points = match.seats[seat].score) own.points.push_back(*points);
    std::vector<statistics::Placing> placings;
    for (std::size_t other = 0; other < goals.size(); ++other)
      placings.push_back({other == seat ? 0U : 1U, goals[other]});
    if (goals.size() > 1) own.score.add_round(statistics::score_against(placings, 0, 1), 1);
  }
  if (match.first_mover) first_mover_.add_round(statistics::share_of_win(goals, *match.first_mover), 1);
  const auto at_the_top = static_cast<std::size_t>(std::ranges::count(goals, std::ranges::max(goals)));
  draws_.add_round(at_the_top == goals.size() ? 1 : 0, 1);
  shared_wins_.add_round(at_the_top > 1 && at_the_top < goals.size() ? 1 : 0, 1);
  distinct_.insert(Digest().add(match.moves).value());
  steps_.push_back(static_cast<double>(match.steps));
  turns_.push_back(static_cast<double>(turns));
  if (match.decisions > 0)
    branching_.push_back(static_cast<double>(match.choices) / static_cast<double>(match.decisions));
}

Fairness SeatCounter::result() const {
  Fairness fairness;
  fairness.matches = goals_.size();
  fairness.distinct_matches = distinct_.size();
  fairness.steps = steps_;
  fairness.turns = turns_;
  fairness.branching = statistics::mean_of_sample(branching_);
  // A contest may be drawn every time, but then with the same goal, and neither 0 nor 100.
  const int first_goal = goals_.begin()->second.front();
  const bool always_drawn_alike =
      first_goal > 0 && first_goal < 100 &&
      std::ranges::all_of(goals_, [&](const auto& match) { return match.second.front() == first_goal; });
  fairness.is_contest = seats_.size() > 1 && (draws_.total() < draws_.matches() || always_drawn_alike);

  const double z =
      statistics::critical_value(statistics::normal_tail, 0.05 / static_cast<double>(seats_.size()));
  for (const OfSeat& own : seats_) {
    SeatBalance& seat = fairness.seats.emplace_back();
    seat.role = own.role;
    seat.goal = estimate_mean(own.goal).scaled(100);
    seat.points = statistics::mean_of_sample(own.points);
    if (!fairness.is_contest) continue;
    seat.wins = estimate_mean(own.wins);
    const Estimate lead = estimate_mean(own.score).shifted(-0.5).scaled(200);
    seat.advantage = lead;
    seat.is_favoured = lead.value > (lead.value - lead.low) * z / statistics::z_95;
  }
  if (!fairness.is_contest) return fairness;
  if (first_mover_.matches() > 0) fairness.first_mover = estimate_mean(first_mover_);
  fairness.draws = estimate_mean(draws_);
  if (seats_.size() > 2) fairness.shared_wins = estimate_mean(shared_wins_);
  return fairness;
}

}  // namespace ludex::balance
