#pragma once

#include <limits>
#include <vector>

#include "tournament/match_result.h"
#include "tournament/report/table.h"

// The columns that are summed up from single matches. An entry in one of these lists is in every format.
namespace ludex::report {

// What one match adds to a measure. One of weight 0 is left out.
struct WeightedAmount {
  double amount = 0;
  double weight = 1;
};

struct Measure {
  // A mean is the sum of the amounts over the sum of the weights.
  enum class Fold : std::uint8_t { total, mean, smallest, largest };

  Column column;
  Fold fold = Fold::total;
  WeightedAmount (*of)(const tournament::MatchResult& match, std::size_t seat) = nullptr;
  // It is in a game's own units, so it is empty for all games together.
  bool is_per_game = false;
};

// These two are of each seat that an agent had.
const std::vector<Measure>& standings_measures();
const std::vector<Measure>& cost_measures();
// Of each match that was played to its end. They ignore the seat.
const std::vector<Measure>& game_measures();

// The running sums for a list of measures.
class MeasureSums {
 public:
  explicit MeasureSums(const std::vector<Measure>& measures) : measures_(&measures), sums_(measures.size()) {}

  void add(const tournament::MatchResult& match, std::size_t seat = 0);
  MeasureSums& operator+=(const MeasureSums& more);
  // One for each measure.
  [[nodiscard]] std::vector<Cell> cells(bool of_one_game = true) const;

 private:
  struct Sum {
    double amount = 0;
    double weight = 0;
    double smallest = std::numeric_limits<double>::infinity();
    double largest = -std::numeric_limits<double>::infinity();

    void add(const Sum& more);
    [[nodiscard]] Cell folded(Measure::Fold fold) const;
  };

  const std::vector<Measure>* measures_;
  std::vector<Sum> sums_;
};

}  // namespace ludex::report
