#include "tournament/report/measures.h"

#include <algorithm>

#include "match/seats.h"

namespace ludex::report {
namespace {

using tournament::MatchResult;
using tournament::SeatResult;
using Fold = Measure::Fold;

WeightedAmount weighted(auto amount, auto weight) {
  return {static_cast<double>(amount), static_cast<double>(weight)};
}

template <Result result>
WeightedAmount ended_in(const MatchResult& match, std::size_t seat) {
  return weighted(result_of(match.goals(), seat) == result, 1);
}

template <auto member>
WeightedAmount of_seat(const MatchResult& match, std::size_t seat) {
  return weighted(match.seats[seat].*member, 1);
}

template <auto member>
WeightedAmount per_move(const MatchResult& match, std::size_t seat) {
  return weighted(match.seats[seat].*member, match.seats[seat].moves);
}

WeightedAmount length(const MatchResult& match, std::size_t /*seat*/) { return weighted(match.steps, 1); }

}  // namespace

const std::vector<Measure>& standings_measures() {
  static const std::vector<Measure> measures = {
      {Column::number("mean_score", "points", 2).if_any(), Fold::mean,
       [](const MatchResult& match, std::size_t seat) {
         return weighted(match.seats[seat].score.value_or(0), match.seats[seat].score.has_value());
       },
       true},
      {Column::count("wins", "wins"), Fold::total, ended_in<Result::win>},
      {Column::count("draws", "draws"), Fold::total, ended_in<Result::draw>},
      {Column::count("losses", "losses"), Fold::total, ended_in<Result::loss>},
      {Column::count("forfeits", "forfeits").if_any(), Fold::total,
       [](const MatchResult& match, std::size_t seat) { return weighted(match.forfeit == seat, 1); }},
  };
  return measures;
}

const std::vector<Measure>& cost_measures() {
  static const std::vector<Measure> measures = {
      {Column::count("moves", "moves"), Fold::total, of_seat<&SeatResult::moves>},
      {Column::number("seconds_per_move", "ms a move", 2, 1000), Fold::mean, per_move<&SeatResult::seconds>},
      {Column::number("slowest_move_s", "slowest ms", 1, 1000), Fold::largest,
       [](const MatchResult& match, std::size_t seat) {
         return weighted(match.seats[seat].slowest, match.seats[seat].slowest > 0);
       }},
      {Column::number("nodes_per_move", "nodes a move").if_any(), Fold::mean, per_move<&SeatResult::nodes>},
      {Column::number("playouts_per_move", "playouts a move").if_any(), Fold::mean,
       per_move<&SeatResult::playouts>},
      {Column::count("substituted", "substituted").if_any(), Fold::total, of_seat<&SeatResult::substituted>},
  };
  return measures;
}

const std::vector<Measure>& game_measures() {
  static const std::vector<Measure> measures = {
      {Column::number("mean_length", "length", 1), Fold::mean, length},
      {Column::count("shortest", "shortest"), Fold::smallest, length},
      {Column::count("longest", "longest"), Fold::largest, length},
      {Column::number("branching", "branching", 1), Fold::mean,
       [](const MatchResult& match, std::size_t /*seat*/) {
         return weighted(match.choices, match.decisions);
       }},
  };
  return measures;
}

void MeasureSums::Sum::add(const Sum& more) {
  amount += more.amount;
  weight += more.weight;
  smallest = std::min(smallest, more.smallest);
  largest = std::max(largest, more.largest);
}

Cell MeasureSums::Sum::folded(Fold fold) const {
  if (fold == Fold::total) return amount;
  if (weight == 0) return {};
  if (fold == Fold::mean) return amount / weight;
  return fold == Fold::smallest ? smallest : largest;
}

void MeasureSums::add(const MatchResult& match, std::size_t seat) {
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    const auto [amount, weight] = (*measures_)[index].of(match, seat);
    if (weight > 0) sums_[index].add({amount, weight, amount, amount});
  }
}

MeasureSums& MeasureSums::operator+=(const MeasureSums& more) {
  for (std::size_t index = 0; index < sums_.size(); ++index) sums_[index].add(more.sums_[index]);
  return *this;
}

std::vector<Cell> MeasureSums::cells(bool of_one_game) const {
  std::vector<Cell> cells;
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    const Measure& measure = (*measures_)[index];
    cells.push_back(measure.is_per_game && !of_one_game ? Cell() : sums_[index].folded(measure.fold));
  }
  return cells;
}

}  // namespace ludex::report
