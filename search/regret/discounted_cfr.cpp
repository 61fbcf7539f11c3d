#include "search/regret/discounted_cfr.h"

#include <cmath>
#include <numeric>

namespace ludex::regret {
namespace {

// In proportion to the positive amounts. Without any, the odds stay as they are.
void match_to(std::span<const double> amounts, std::span<double> odds) {
  double total = 0;
  for (const double amount : amounts) total += std::max(amount, 0.0);
  if (total <= 0) return;
  for (std::size_t move = 0; move < odds.size(); ++move) odds[move] = std::max(amounts[move], 0.0) / total;
}

}  // namespace

DiscountedCfr::DiscountedCfr(const GameGraph& graph)
    : graph_(graph),
      passes_(graph),
      regrets_(graph.moves.size()),
      current_(graph.random_play),
      sums_(graph.moves.size()),
      average_(graph.random_play) {}

void DiscountedCfr::improve(const Budget& budget, double target, const Progress& progress) {
  constexpr std::uint64_t fewest_between_measures = 4;
  passes_.set_deadline(budget.deadline);
  const Clock::time_point start = Clock::now();
  try {
    if (!best_) measure();
    for (std::uint64_t done = 0; done < budget.iterations && best_->by_goal.exploitability() > target;) {
      const std::uint64_t round =
          std::min(fewest_between_measures + iterations_ / 8, budget.iterations - done);
      for (const std::uint64_t end = done + round; done < end; ++done, ++iterations_) {
        progress(std::max(static_cast<double>(done) / static_cast<double>(budget.iterations),
                          Seconds(Clock::now() - start) / Seconds(budget.deadline.time - start)));
        for (const Role role : graph_.players) update(role);
      }
      measure();
    }
  } catch (const Cancelled&) {
    return;
  }
}

void DiscountedCfr::update(Role role) {
  const auto time = static_cast<double>(iterations_ + 1);
  const double growth = time * std::sqrt(time);
  const std::vector<double>* own_reach = nullptr;
  if (graph_.hides) {
    const Profile erring = with_trembles(graph_, current_, 1 / (growth + 1));
    passes_.reach_by_others(role, erring);
    own_reach = &passes_.own_reach(role, erring);
  }
  passes_.values(role, graph_.hides ? current_ : average_, Payoff::goal);
  const Profile& values = passes_.counterfactual_values(role, current_);

  for (const GameGraph::Set& set : graph_.sets) {
    if (set.role != role) continue;
    const auto of_the_set = [&](auto& numbers) { return std::span(numbers).subspan(set.first, set.size); };
    const std::span<double> odds = of_the_set(current_);
    const double mean = std::inner_product(odds.begin(), odds.end(), of_the_set(values).begin(), 0.0);
    const double weight = time * time * (own_reach != nullptr ? (*own_reach)[set.node] : 1);
    for (std::size_t move = set.first; move < set.first + set.size; ++move) {
      sums_[move] += weight * current_[move];
      const double regret = regrets_[move] + values[move] - mean;
      regrets_[move] = regret > 0 ? regret * growth / (growth + 1) : regret / 2;
    }
    match_to(of_the_set(regrets_), odds);
    match_to(of_the_set(sums_), of_the_set(average_));
  }
}

void DiscountedCfr::measure() {
  Appraisal appraisal = passes_.appraise(average_, Payoff::goal);
  if (!best_ || appraisal.exploitability() <= best_->by_goal.exploitability())
    best_ = {average_, std::move(appraisal)};
}

}  // namespace ludex::regret
