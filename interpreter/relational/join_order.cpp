#include "interpreter/relational/join_order.h"

#include <algorithm>

namespace ludex::relational {
namespace {

using gdl::Variable;

// The start of an order, with estimates of what it leads to.
class PartialOrder {
 public:
  PartialOrder(const gdl::Rule& rule, const std::vector<JoinInput>& inputs)
      : inputs_(&inputs),
        placed_(inputs.size()),
        values_(rule.variable_count),
        uses_left_(rule.variable_count) {
    for (const Variable variable : rule.head.needs) ++uses_left_[variable];
    for (const JoinInput& input : inputs) {
      for (const Variable variable : input.literal->needs) ++uses_left_[variable];
      for (const Variable variable : input.literal->gives) ++uses_left_[variable];
    }
  }

  [[nodiscard]] bool can_place(std::size_t index) const {
    return !placed_[index] && all_bound((*inputs_)[index].literal->needs);
  }
  [[nodiscard]] bool complete() const { return order_.size() == inputs_->size(); }
  [[nodiscard]] double cost() const { return cost_; }
  // The rows so far will be paid for at least once more.
  [[nodiscard]] double outlook() const { return cost_ + rows_; }
  [[nodiscard]] const std::vector<bool>& placed() const { return placed_; }
  [[nodiscard]] const std::vector<const gdl::Literal*>& order() const { return order_; }

  void place(std::size_t index) {
    const JoinInput& input = (*inputs_)[index];
    const std::vector<Variable>& gives = input.literal->gives;
    rows_ *= input.rows;
    for (std::size_t column = 0; column < gives.size(); ++column) {
      double& values = values_[gives[column]];
      const double offered = std::max(input.distinct_values[column], 1.0);
      if (values > 0) rows_ /= std::max(values, offered);
      values = values > 0 ? std::min(values, offered) : offered;
      --uses_left_[gives[column]];
    }
    for (const Variable variable : input.literal->needs) --uses_left_[variable];
    rows_ = std::max(rows_, 1.0);
    // A row of a changing relation costs a gate in every playout step, and any other only a moment now.
    constexpr double fixed_row_cost = 0.3;
    cost_ += rows_ * (input.changes_in_play ? 1 : fixed_row_cost);

    double combinations = 1;
    for (Variable variable = 0; variable < values_.size(); ++variable) {
      if (values_[variable] > 0 && uses_left_[variable] > 0) combinations *= values_[variable];
    }
    rows_ = std::min(rows_, combinations);
    placed_[index] = true;
    order_.push_back(input.literal);
  }

  // A test can only remove rows, so it goes as early as it can.
  void place_tests() {
    for (const bool changing : {false, true}) {
      for (std::size_t index = 0; index < inputs_->size(); ++index) {
        const JoinInput& input = (*inputs_)[index];
        if (input.changes_in_play == changing && can_place(index) && all_bound(input.literal->gives))
          place(index);
      }
    }
  }

 private:
  [[nodiscard]] bool all_bound(const std::vector<Variable>& variables) const {
    return std::ranges::all_of(variables, [&](Variable variable) { return values_[variable] > 0; });
  }

  const std::vector<JoinInput>* inputs_;
  std::vector<const gdl::Literal*> order_;
  std::vector<bool> placed_;
  std::vector<double> values_;  // for each variable, how many it can have; 0 while unbound
  std::vector<std::uint32_t> uses_left_;
  double rows_ = 1;
  double cost_ = 0;
};

// The most promising orders, each with a different set of literals.
std::vector<PartialOrder> best_of(std::vector<PartialOrder> orders, std::size_t count) {
  std::ranges::stable_sort(orders, {}, &PartialOrder::outlook);
  std::vector<PartialOrder> best;
  for (PartialOrder& order : orders) {
    if (best.size() == count) break;
    if (std::ranges::count(best, order.placed(), &PartialOrder::placed) == 0)
      best.push_back(std::move(order));
  }
  return best;
}

}  // namespace

std::vector<const gdl::Literal*> order_join(const gdl::Rule& rule, const std::vector<JoinInput>& inputs,
                                            bool first_stays, std::size_t beam_width, WorkMeter& meter) {
  std::vector<PartialOrder> beam = {PartialOrder(rule, inputs)};
  if (first_stays) beam.front().place(0);
  beam.front().place_tests();
  PartialOrder best = beam.front();
  while (!beam.empty()) {
    std::vector<PartialOrder> longer;
    for (const PartialOrder& order : beam) {
      if (order.complete() && (!best.complete() || order.cost() < best.cost())) best = order;
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (!order.can_place(index)) continue;
        meter.spend(inputs.size() + rule.variable_count);
        longer.push_back(order);
        longer.back().place(index);
        longer.back().place_tests();
      }
    }
    beam = best_of(std::move(longer), beam_width);
  }
  return best.order();
}

}  // namespace ludex::relational
