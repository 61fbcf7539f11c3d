#include "interpreter/circuit/steps/sum_cover.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ludex::circuit {
namespace {

// The union of two sorted lists of (line, condition), unless they disagree on a line.
template <class Lookup>
std::optional<Lookup> unite(const Lookup& a, const Lookup& b) {
  Lookup both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  const auto same_line = [](const auto& x, const auto& y) { return x.first == y.first; };
  if (std::ranges::adjacent_find(both, same_line) != both.end()) return std::nullopt;
  return both;
}

}  // namespace

std::size_t SumCover::LookupPool::add(const Lookup& lookup) {
  constexpr std::size_t most_holders = 16;
  constexpr std::size_t most_tries = 4;
  const auto holders_of = [&](const std::pair<Line, Signal>& entry) -> std::vector<std::size_t>& {
    return holders_[std::uint64_t{entry.first} << 32U | entry.second.code()];
  };
  std::map<std::size_t, std::size_t> overlaps;
  for (const auto& entry : lookup) {
    if (entry.second == never) continue;
    for (const std::size_t holder : holders_of(entry)) ++overlaps[holder];
  }
  std::vector<std::pair<std::size_t, std::size_t>> closest(overlaps.begin(), overlaps.end());
  std::ranges::stable_sort(closest, std::greater(), &std::pair<std::size_t, std::size_t>::second);
  closest.resize(std::min(closest.size(), most_tries));

  std::size_t place = lookups.size();
  for (const auto& [holder, overlap] : closest) {
    std::optional<Lookup> united = unite(lookups[holder], lookup);
    if (!united) continue;
    lookups[place = holder] = std::move(*united);
    break;
  }
  if (place == lookups.size()) lookups.push_back(lookup);
  for (const auto& entry : lookup) {
    if (entry.second == never) continue;
    std::vector<std::size_t>& holders = holders_of(entry);
    if (holders.size() < most_holders && std::ranges::count(holders, place) == 0) holders.push_back(place);
  }
  return place;
}

SumCover::SumCover(const MoveTable& table, const std::vector<MoveSums::Sum>& sums)
    : table_(table), conditions_(table.entries.size()), covered_(table.entries.size()) {
  moves_on_[0].resize(table.rows.size());
  moves_on_[1].resize(table.columns);
  for (std::size_t move = 0; move < table.entries.size(); ++move) {
    for (const Axis axis : {0, 1}) moves_on_[axis][line_of(move, axis)].push_back(move);
  }
  for (const MoveSums::Sum& sum : sums) products_.push_back(cover(sum));
  for (const Axis axis : {0, 1}) merge_lookups(axis);
}

SumCover::Line SumCover::line_of(std::size_t move, Axis axis) const {
  return axis == 0 ? table_.entries[move].row : table_.entries[move].column;
}

std::vector<SumCover::Line> SumCover::lines_with_open_terms(const MoveSums::Sum& sum, Axis axis) const {
  std::vector<Line> lines;
  for (const MoveSums::Term& term : sum.terms) {
    if (!covered_[term.move]) lines.push_back(line_of(term.move, axis));
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

void SumCover::take_whole_lines(const MoveSums::Sum& sum, Axis axis, std::vector<Product>& products) {
  for (const Line line : lines_with_open_terms(sum, axis)) {
    const std::vector<std::size_t>& moves = moves_on_[axis][line];
    const Signal condition = conditions_[moves.front()];
    if (!std::ranges::all_of(moves, [&](std::size_t move) { return conditions_[move] == condition; }))
      continue;
    products.push_back({axis, line, condition, std::nullopt});
    for (const std::size_t move : moves) covered_[move] = true;
  }
}

std::vector<SumCover::Product> SumCover::cover(const MoveSums::Sum& sum) {
  for (const MoveSums::Term& term : sum.terms) conditions_[term.move] = term.condition;
  std::vector<Product> products;
  const std::array<std::size_t, 2> touched = {lines_with_open_terms(sum, 0).size(),
                                              lines_with_open_terms(sum, 1).size()};
  const Axis first = touched[0] <= touched[1] ? 0 : 1;
  take_whole_lines(sum, first, products);
  take_whole_lines(sum, 1 - first, products);

  const std::array<std::vector<Line>, 2> open = {lines_with_open_terms(sum, 0),
                                                 lines_with_open_terms(sum, 1)};
  const Axis axis = open[0].size() < open[1].size() ? 0 : 1;
  for (const Line line : open[axis]) {
    Lookup lookup;
    for (const std::size_t move : moves_on_[axis][line]) {
      if (!covered_[move]) lookup.emplace_back(line_of(move, 1 - axis), conditions_[move]);
    }
    std::sort(lookup.begin(), lookup.end());
    products.push_back({axis, line, always, pools_[axis].add(lookup)});
  }
  for (const MoveSums::Term& term : sum.terms) {
    conditions_[term.move] = never;
    covered_[term.move] = false;
  }
  return products;
}

// Lookups that began apart may have grown to overlap.
void SumCover::merge_lookups(Axis axis) {
  const std::vector<Lookup> lookups = std::exchange(pools_[axis], {}).lookups;
  std::vector<std::size_t> order(lookups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return lookups[index].size(); });
  std::vector<std::size_t> places(lookups.size());
  for (const std::size_t index : order) places[index] = pools_[axis].add(lookups[index]);
  for (std::vector<Product>& products : products_) {
    for (Product& product : products) {
      if (product.axis == axis && product.lookup) product.lookup = places[*product.lookup];
    }
  }
}

std::size_t SumCover::gates() const {
  std::size_t gates = 0;
  for (const std::vector<Product>& products : products_) {
    for (const Product& product : products) gates += product.lookup || product.condition != always ? 2 : 1;
  }
  for (const LookupPool& pool : pools_) {
    for (const Lookup& lookup : pool.lookups) {
      for (const auto& [line, condition] : lookup)
        gates += condition == never ? 0 : condition == always ? 1 : 2;
      --gates;
    }
  }
  return gates;
}

std::vector<Signals> SumCover::build(const MoveSums::Lines& lines, Circuit& circuit) const {
  std::array<Signals, 2> answers;
  for (const Axis axis : {0, 1}) {
    for (const Lookup& lookup : pools_[axis].lookups) {
      Signals ways;
      for (const auto& [line, condition] : lookup)
        ways.push_back(circuit.both(lines[1 - axis][line], condition));
      answers[axis].push_back(circuit.any(std::move(ways)));
    }
  }
  std::vector<Signals> sums;
  for (const std::vector<Product>& products : products_) {
    Signals& sum = sums.emplace_back();
    for (const Product& product : products) {
      const Signal condition = product.lookup ? answers[product.axis][*product.lookup] : product.condition;
      sum.push_back(circuit.both(lines[product.axis][product.line], condition));
    }
  }
  return sums;
}

}  // namespace ludex::circuit
