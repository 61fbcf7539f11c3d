#include "tournament/run/tuning/ntbea.h"

#include <algorithm>
#include <cmath>

namespace ludex::tournament {

Ntbea::Point Ntbea::Tuple::part_of(const Point& point) const {
  Point part;
  for (const std::size_t option : options) part.push_back(point[option]);
  return part;
}

Ntbea::Ntbea(std::vector<std::size_t> sizes, std::uint64_t seed) : sizes_(std::move(sizes)), random_(seed) {
  std::vector<std::size_t> earlier;
  for (std::size_t option = 0; option < sizes_.size(); ++option) {
    tuples_.push_back({{option}});
    for (const std::size_t other : earlier) tuples_.push_back({{other, option}});
    earlier.push_back(option);
    current_.push_back(random_.below(sizes_[option]));
  }
  if (earlier.size() > 2) tuples_.push_back({earlier});
}

Ntbea::Point Ntbea::neighbour() {
  Point point = current_;
  const std::size_t certain = random_.below(point.size());
  for (std::size_t option = 0; option < point.size(); ++option) {
    if (option == certain || random_.below(point.size()) == 0) point[option] = random_.below(sizes_[option]);
  }
  return point;
}

double Ntbea::promise_of(const Point& point, double exploration) const {
  constexpr double imagined_results = 4;
  constexpr double imagined_proposals = 0.5;
  const double overall = all_.results > 0 ? all_.total / all_.results : 0.5;
  const double urge = std::log(all_.proposals + 1);
  double sum = 0;
  for (const Tuple& tuple : tuples_) {
    const auto found = tuple.arms.find(tuple.part_of(point));
    const Arm arm = found == tuple.arms.end() ? Arm{} : found->second;
    sum += (arm.total + imagined_results * overall) / (arm.results + imagined_results) +
           exploration * std::sqrt(urge / (arm.proposals + imagined_proposals));
  }
  return sum;
}

Ntbea::Point Ntbea::propose() {
  constexpr int neighbours = 50;
  // About the standard deviation of a round's score.
  constexpr double exploration = 0.35;
  std::vector<Point> candidates = {current_};
  for (int count = 0; count < neighbours; ++count) candidates.push_back(neighbour());
  std::vector<double> promises;
  for (const Point& point : candidates) promises.push_back(promise_of(point, exploration));
  current_ = candidates[std::ranges::max_element(promises) - promises.begin()];
  for (Tuple& tuple : tuples_) tuple.arms[tuple.part_of(current_)].proposals += 1;
  all_.proposals += 1;
  return current_;
}

void Ntbea::learn(const Point& point, double result) {
  const auto add_to = [&](Arm& arm) {
    arm.results += 1;
    arm.total += result;
  };
  for (Tuple& tuple : tuples_) add_to(tuple.arms[tuple.part_of(point)]);
  add_to(all_);
  tried_.insert(point);
}

Ntbea::Point Ntbea::best() const {
  return *std::ranges::max_element(tried_, {}, [&](const Point& point) { return promise_of(point, 0); });
}

}  // namespace ludex::tournament
