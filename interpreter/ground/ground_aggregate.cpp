#include "interpreter/ground/ground_aggregate.h"

#include <algorithm>
#include <cmath>

#include "interpreter/relational/table.h"

namespace ludex::relational {
namespace {

// That `earlier` holds, and is the same tuple as the item.
circuit::Signal repeats(const AggregateItem& item, const AggregateItem& earlier, NumberGates& gates) {
  circuit::Signals conditions = {earlier.condition};
  for (std::size_t part = 0; part < item.numeric_key.size(); ++part)
    conditions.push_back(
        gates.compare(gdl::Literal::Kind::same, item.numeric_key[part], earlier.numeric_key[part]));
  return gates.circuit().all(std::move(conditions));
}

// Two places in a grid differ in row or in column. That takes two gates for each signal, and a chain three.
circuit::Signal several_in_a_grid(circuit::Circuit& circuit, const circuit::Signals& signals) {
  constexpr std::size_t fewest = 16;
  if (signals.size() < fewest) return circuit::several(circuit, signals);
  const auto width = static_cast<std::size_t>(std::sqrt(static_cast<double>(signals.size())));
  std::vector<circuit::Signals> rows((signals.size() + width - 1) / width);
  std::vector<circuit::Signals> columns(width);
  for (std::size_t place = 0; place < signals.size(); ++place) {
    rows[place / width].push_back(signals[place]);
    columns[place % width].push_back(signals[place]);
  }
  circuit::Signals two;
  for (const std::vector<circuit::Signals>* lines : {&rows, &columns}) {
    circuit::Signals used;
    for (const circuit::Signals& line : *lines) used.push_back(circuit.any(line));
    two.push_back(several_in_a_grid(circuit, used));
  }
  return circuit.any(std::move(two));
}

}  // namespace

std::vector<Contribution> tuples_of(const std::vector<AggregateItem>& items, NumberGates* gates,
                                    WorkMeter& meter) {
  if (items.empty()) return {};
  const std::size_t key_size = items.front().key.size();
  TupleSet keys(key_size);
  TupleSet groups(key_size + items.front().numeric_key.size());
  std::vector<std::vector<std::size_t>> items_of_key;
  std::vector<Contribution> tuples;
  std::vector<Term> whole_key;
  for (const AggregateItem& item : items) {
    whole_key = item.key;
    whole_key.insert(whole_key.end(), item.numeric_key.begin(), item.numeric_key.end());
    Contribution tuple{item.value, item.condition, groups.insert(whole_key.data()).first};
    if (gates != nullptr && !item.numeric_key.empty()) {
      const Row key = keys.insert(item.key.data()).first;
      items_of_key.resize(keys.size());
      meter.spend(items_of_key[key].size());
      for (const std::size_t earlier : items_of_key[key]) {
        if (tuples[earlier].group != tuple.group)
          tuple.condition = gates->circuit().both(tuple.condition, !repeats(item, items[earlier], *gates));
      }
      items_of_key[key].push_back(tuples.size());
    }
    tuples.push_back(tuple);
  }
  std::ranges::stable_sort(tuples, {}, &Contribution::group);
  return tuples;
}

std::vector<Contribution> results_of_several(const std::vector<Contribution>& tuples, NumberGates* gates) {
  if (tuples.empty() || tuples.back().group == 0) return {{integer_term(0)}};
  if (gates == nullptr) return {{integer_term(0)}, {integer_term(1)}};
  circuit::Signals present;
  for_each_group(tuples, [&](std::span<const Contribution> group) {
    present.push_back(gates->circuit().any(conditions_of(group)));
  });
  const circuit::Signal two = several_in_a_grid(gates->circuit(), present);
  return {{integer_term(0), !two}, {integer_term(1), two}};
}

std::vector<Contribution> results_of_extreme(std::vector<Contribution> items, bool largest,
                                             NumberGates* gates) {
  std::ranges::stable_sort(items, {}, [&](const Contribution& item) {
    return largest ? -integer_value(item.value) : integer_value(item.value);
  });
  std::vector<Contribution> results;
  circuit::Signal none_better = circuit::always;
  for (const Contribution& item : items) {
    if (results.empty() || results.back().value != item.value)
      results.push_back({item.value, gates == nullptr ? circuit::always : circuit::never});
    if (gates == nullptr) continue;
    circuit::Circuit& circuit = gates->circuit();
    results.back().condition =
        circuit.either(results.back().condition, circuit.both(none_better, item.condition));
    none_better = circuit.both(none_better, !item.condition);
  }
  std::ranges::sort(results, {}, [](const Contribution& result) { return integer_value(result.value); });
  return results;
}

}  // namespace ludex::relational
