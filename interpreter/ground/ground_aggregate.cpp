#include "interpreter/ground/ground_aggregate.h"

#include <algorithm>

#include "interpreter/circuit/number.h"

namespace ludex::relational {
namespace {

using circuit::Circuit;
using circuit::Signal;
using Results = std::map<std::int64_t, Signal>;

Results ground_extreme(std::vector<AggregateItem> items, bool largest, Circuit* circuit) {
  std::ranges::stable_sort(items, {},
                           [&](const AggregateItem& item) { return largest ? -item.value : item.value; });
  Results results;
  Signal none_better = circuit::always;
  for (const AggregateItem& item : items) {
    Signal& result = results[item.value];
    result = circuit == nullptr ? circuit::always
                                : circuit->either(result, circuit->both(none_better, item.condition));
    if (circuit != nullptr) none_better = circuit->both(none_better, !item.condition);
  }
  return results;
}

Results ground_several(const std::vector<AggregateItem>& items, Circuit* circuit) {
  if (items.size() < 2) return {{0, circuit::always}};
  if (circuit == nullptr) return {{0, circuit::always}, {1, circuit::always}};
  circuit::Signals conditions;
  for (const AggregateItem& item : items) conditions.push_back(item.condition);
  const Signal two = circuit::several(*circuit, conditions);
  return {{0, !two}, {1, two}};
}

Results ground_sum(const std::vector<AggregateItem>& items, Circuit* circuit, WorkMeter& meter) {
  std::vector<std::int64_t> totals = {0};
  for (const AggregateItem& item : items) {
    meter.spend(1 + totals.size() / 4);
    std::vector<std::int64_t> with_item = totals;
    for (std::int64_t& total : with_item) total += item.value;
    std::vector<std::int64_t> merged;
    std::ranges::set_union(totals, with_item, std::back_inserter(merged));
    totals = std::move(merged);
  }
  Results results;
  for (const std::int64_t total : totals) results[total] = circuit::always;
  if (circuit == nullptr) return results;

  // Adders are unsigned, so count from the lowest total: a negative item adds to it by being absent.
  std::vector<circuit::Number> parts;
  parts.reserve(items.size());
  for (const AggregateItem& item : items) {
    parts.push_back(circuit::Number::constant_if(item.condition.inverted_if(item.value < 0),
                                                 static_cast<std::uint64_t>(std::abs(item.value))));
  }
  const circuit::Number excess = circuit::sum(*circuit, parts);
  for (auto& [total, signal] : results) {
    signal = circuit::equals(*circuit, excess, static_cast<std::uint64_t>(total - totals.front()));
  }
  return results;
}

}  // namespace

Results ground_aggregate(gdl::Literal::Kind kind, std::vector<AggregateItem> items, Circuit* circuit,
                         WorkMeter& meter) {
  using Kind = gdl::Literal::Kind;
  if (kind == Kind::min || kind == Kind::max)
    return ground_extreme(std::move(items), kind == Kind::max, circuit);
  return kind == Kind::several ? ground_several(items, circuit) : ground_sum(items, circuit, meter);
}

}  // namespace ludex::relational
