#include "interpreter/circuit/steps/selector.h"

#include <algorithm>
#include <bit>
#include <span>

namespace ludex::circuit {
namespace {

using Cell = WeightTable::Cell;
using Cells = std::span<const Cell>;

// Sums the weights in pairs, up to the total, and then finds the option that a rank falls in.
class WeightTree {
 public:
  // No lane's total passes `bound`.
  WeightTree(Circuit& circuit, std::vector<Number> weights, std::uint64_t bound)
      : circuit_(circuit), levels_{std::move(weights)} {
    while (levels_.back().size() > 1) {
      const std::vector<Number>& below = levels_.back();
      std::vector<Number> above;
      for (std::size_t left = 0; left < below.size(); left += 2) {
        above.push_back(left + 1 < below.size() ? add(circuit, below[left], below[left + 1]) : below[left]);
        above.back().limit_to(bound);
      }
      levels_.push_back(std::move(above));
    }
  }

  [[nodiscard]] const Number& total() const { return levels_.back().front(); }

  // Leaves in `rank` a rank within the option. A lane is in one node of each level, so the level needs only
  // one subtraction, of that node's left weight.
  Signals descend(Number& rank, Signal drawing) {
    Signals inside = {drawing};
    for (auto level = levels_.rbegin() + 1; level != levels_.rend(); ++level) {
      const Difference past_left = subtract(circuit_, rank, left_weight(*level, inside));
      rank.limit_to(std::ranges::max(*level, {}, &Number::largest).largest - 1);
      // The complement of a negative difference counts from the other end of the left side, which is as fair.
      for (std::size_t index = 0; index < rank.bits.size(); ++index)
        rank.bits[index] = circuit_.differ(past_left.value.bits[index], past_left.negative);

      Signals below;
      for (std::size_t node = 0; node < level->size(); ++node) {
        const bool only_child = node % 2 == 0 && node + 1 == level->size();
        const Signal this_way = only_child ? always : past_left.negative.inverted_if(node % 2 != 0);
        below.push_back(circuit_.both(inside[node / 2], this_way));
      }
      inside = std::move(below);
    }
    return inside;
  }

 private:
  Number left_weight(const std::vector<Number>& level, const Signals& inside) {
    if (inside.size() == 1) return level.front();
    std::vector<Number> ways;
    for (std::size_t parent = 0; parent < inside.size(); ++parent)
      ways.push_back(masked(circuit_, inside[parent], level[2 * parent]));
    return one_of(circuit_, ways);
  }

  Circuit& circuit_;
  std::vector<std::vector<Number>> levels_;
};

template <class Visit>
void for_each_row(const WeightTable& table, const Visit& visit) {
  for (auto first = table.cells.begin(); first != table.cells.end();) {
    const auto last =
        std::find_if(first, table.cells.end(), [&](const Cell& cell) { return cell.row != first->row; });
    visit(Cells(first, last));
    first = last;
  }
}

// Groups cells of different alternatives, which take one gate to join where adding takes five.
std::vector<std::vector<Number>> pack(Cells row) {
  std::vector<std::vector<Number>> groups;
  std::vector<std::uint64_t> taken;
  const bool plain = std::ranges::all_of(row, [](const Cell& cell) { return cell.alternatives == 1; });
  for (const Cell& cell : row) {
    std::size_t group = plain ? groups.size() : 0;
    while (group < groups.size() && (taken[group] & cell.alternatives) != 0) ++group;
    if (group == groups.size()) {
      groups.emplace_back();
      taken.push_back(0);
    }
    groups[group].push_back(cell.weight);
    taken[group] |= cell.alternatives;
  }
  return groups;
}

std::uint64_t largest_total(Cells row) {
  std::array<std::uint64_t, 64> totals{};
  for (const Cell& cell : row) {
    for (std::uint64_t rest = cell.alternatives; rest != 0; rest &= rest - 1)
      totals[static_cast<std::size_t>(std::countr_zero(rest))] += cell.weight.largest;
  }
  return std::ranges::max(totals);
}

class Locator {
 public:
  Locator(Circuit& circuit, const WeightTable& table, std::uint64_t bound)
      : circuit_(circuit), table_(table), rows_(circuit, row_totals(bound), bound) {}

  [[nodiscard]] const Number& total() const { return rows_.total(); }

  Selection locate(Number rank, Signal drawing) {
    Selection selection{rows_.descend(rank, drawing), {drawing}, !drawing};
    if (table_.columns == 1) return selection;

    const WeightTable blocks = in_blocks(column_weights(selection.rows));
    const Selection within = Locator(circuit_, blocks, widest_row_).locate(std::move(rank), drawing);
    selection.columns.clear();
    for (const Cell& cell : blocks.cells) {
      const Signal place = blocks.columns == 1 ? always : within.columns[cell.column];
      selection.columns.push_back(circuit_.both(within.rows[cell.row], place));
    }
    return selection;
  }

 private:
  std::vector<Number> row_totals(std::uint64_t bound) {
    std::vector<Number> totals;
    for_each_row(table_, [&](Cells row) {
      std::vector<Number> parts;
      for (const std::vector<Number>& group : pack(row)) parts.push_back(one_of(circuit_, group));
      totals.push_back(sum(circuit_, parts));
      totals.back().limit_to(std::min(bound, largest_total(row)));
      widest_row_ = std::max(widest_row_, totals.back().largest);
    });
    return totals;
  }

  std::vector<Number> column_weights(const Signals& in_row) {
    std::vector<std::vector<Number>> ways(table_.columns);
    for_each_row(table_, [&](Cells row) {
      for (const Cell& cell : row) {
        const bool implied = row.size() == 1 && cell.weight.largest == 1;
        ways[cell.column].push_back(implied ? Number::constant_if(in_row[cell.row], 1)
                                            : masked(circuit_, in_row[cell.row], cell.weight));
      }
    });
    std::vector<Number> weights;
    for (const std::vector<Number>& column : ways) {
      weights.push_back(one_of(circuit_, column));
      weights.back().widen_to(1);
    }
    return weights;
  }

  Circuit& circuit_;
  const WeightTable& table_;
  std::uint64_t widest_row_ = 0;
  WeightTree rows_;
};

WeightTable in_blocks_of(const std::vector<Number>& weights, std::size_t length) {
  WeightTable table{(weights.size() + length - 1) / length, length, {}};
  for (std::size_t option = 0; option < weights.size(); ++option) {
    table.cells.push_back({static_cast<std::uint32_t>(option / length),
                           static_cast<std::uint32_t>(option % length), 1, weights[option]});
  }
  return table;
}

// Knuth's count for sideways addition.
std::size_t counting_gates(std::size_t bits) {
  return 5 * bits - 2 * static_cast<std::size_t>(std::popcount(bits)) - 3 * std::bit_width(bits);
}

}  // namespace

// Rows of 2^k - 1 options take only full adders to count.
WeightTable in_blocks(const std::vector<Number>& weights) {
  std::vector<Number> sizes;
  sizes.reserve(weights.size());
  for (const Number& weight : weights) sizes.push_back({{}, weight.largest});
  std::size_t best = 1;
  std::size_t fewest = selector_gates(in_blocks_of(sizes, 1));
  for (std::size_t length = 3; length * length <= 16 * sizes.size() && 2 * length <= sizes.size();
       length = 2 * length + 1) {
    const std::size_t gates = selector_gates(in_blocks_of(sizes, length));
    if (gates < fewest) std::tie(best, fewest) = std::tie(length, gates);
  }
  return in_blocks_of(weights, best);
}

std::size_t selector_gates(const WeightTable& table) {
  std::size_t gates = 0;
  std::vector<Number> columns(table.columns);
  for_each_row(table, [&](Cells row) {
    std::size_t bits = 0;
    for (const std::vector<Number>& group : pack(row)) {
      bits += std::bit_width(std::ranges::max(group, {}, &Number::largest).largest);
      gates += group.size() - 1;
    }
    gates += counting_gates(bits) + 7 * std::bit_width(largest_total(row)) + 6;
    for (const Cell& cell : row) {
      columns[cell.column].largest = std::max(columns[cell.column].largest, cell.weight.largest);
      // Two to pick the cell out, and one to keep it until then.
      if (table.columns > 1) gates += 3 * std::bit_width(cell.weight.largest);
    }
  });
  if (table.columns == 1) return gates;
  const WeightTable blocks = in_blocks(columns);
  return gates + selector_gates(blocks) + (blocks.columns > 1 ? columns.size() : 0);
}

Selection select(Circuit& circuit, const WeightTable& table, const std::function<Signal()>& random_bit) {
  constexpr std::uint64_t precision = 1000;
  Locator locator(circuit, table, ~std::uint64_t{0});
  const Number& total = locator.total();
  Signals fraction(table.cells.size() > 1 ? std::bit_width(total.largest * precision) : 0);
  std::ranges::generate(fraction, random_bit);
  return locator.locate(scale(circuit, total, fraction), circuit.any(total.bits));
}

}  // namespace ludex::circuit
