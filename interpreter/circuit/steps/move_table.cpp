#include "interpreter/circuit/steps/move_table.h"

#include <algorithm>

namespace ludex::circuit {

WeightTable MoveTable::weights(const std::function<Number(const Entry&)>& weight_of,
                               const std::function<Number(const std::vector<Number>&)>& join) const {
  const auto cell_of = [&](const Entry* entry) { return std::pair(rows[entry->row].shared, entry->column); };
  std::vector<const Entry*> sorted;
  sorted.reserve(entries.size());
  for (const Entry& entry : entries) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, {}, cell_of);

  WeightTable table{shared_rows, columns, {}};
  for (auto next = sorted.begin(); next != sorted.end();) {
    const auto cell = cell_of(*next);
    std::uint64_t alternatives = 0;
    std::vector<Number> weights;
    for (; next != sorted.end() && cell_of(*next) == cell; ++next) {
      alternatives |= std::uint64_t{1} << rows[(*next)->row].alternative;
      weights.push_back(weight_of(**next));
    }
    table.cells.push_back({cell.first, cell.second, alternatives, join(weights)});
  }
  return table;
}

}  // namespace ludex::circuit
