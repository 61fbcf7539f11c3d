#include "interpreter/circuit/selector.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace ludex::circuit {
namespace {

constexpr std::size_t extra_random_bits = 10;

// Sums the weights in pairs, up to the total, and then finds the option that a rank falls in.
class WeightTree {
 public:
  WeightTree(Circuit& circuit, std::vector<Number> weights) : circuit_(circuit), levels_{std::move(weights)} {
    while (levels_.back().size() > 1) {
      const std::vector<Number>& below = levels_.back();
      std::vector<Number> above;
      for (std::size_t left = 0; left < below.size(); left += 2) {
        above.push_back(left + 1 < below.size() ? add(circuit, below[left], below[left + 1]) : below[left]);
      }
      levels_.push_back(std::move(above));
    }
  }

  [[nodiscard]] const Number& total() const { return levels_.back().front(); }

  // Leaves in `rank` the rank within the option. A lane is in one node of each level, so the level needs
  // only one subtraction, of that node's left weight.
  Signals descend(Number& rank) {
    Signals inside = {always};
    for (auto level = levels_.rbegin() + 1; level != levels_.rend(); ++level) {
      const Difference past_left = subtract(circuit_, rank, left_weight(*level, inside));
      for (std::size_t index = 0; index < rank.bits.size(); ++index) {
        rank.bits[index] = circuit_.choose(past_left.negative, rank.bits[index], past_left.value.bits[index]);
      }
      rank.limit_to(std::ranges::max(*level, {}, &Number::largest).largest - 1);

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
    Number weight;
    for (std::size_t node = 0; node < level.size(); node += 2) {
      weight.largest = std::max(weight.largest, level[node].largest);
    }
    for (std::size_t index = 0; index < std::bit_width(weight.largest); ++index) {
      Signals ways;
      for (std::size_t parent = 0; parent < inside.size(); ++parent) {
        ways.push_back(circuit_.both(inside[parent], level[2 * parent].bit(index)));
      }
      weight.bits.push_back(circuit_.any(std::move(ways)));
    }
    return weight;
  }

  Circuit& circuit_;
  std::vector<std::vector<Number>> levels_;
};

// Counting a block of 2^k - 1 options is cheaper than a tree over them, but the chosen block needs its own
// tree.
std::size_t best_block_size(std::size_t options) {
  constexpr double tree_gates_per_option = 13;
  const auto count = static_cast<double>(options);
  std::size_t best = 1;
  double least_gates = tree_gates_per_option * count;
  for (std::size_t bits = 2; bits < 10; ++bits) {
    const std::size_t block = (std::size_t{1} << bits) - 1;
    const auto gates_per_block = static_cast<double>(5 * (block - bits) + 3 * block + 7 * bits + 9);
    const auto size = static_cast<double>(block);
    const double gates = count / size * gates_per_block + tree_gates_per_option * size;
    if (gates < least_gates) std::tie(best, least_gates) = std::tie(block, gates);
  }
  return best;
}

Selection select_possible(Circuit& circuit, const std::vector<Number>& weights,
                          const std::function<Signal()>& random_bit) {
  const bool uniform = std::ranges::all_of(weights, [](const Number& weight) { return weight.largest == 1; });
  const std::size_t block_size = uniform ? best_block_size(weights.size()) : 1;
  std::vector<Number> block_weights;
  for (auto first = weights.begin(); first != weights.end();) {
    const auto last = first + std::min(static_cast<std::ptrdiff_t>(block_size), weights.end() - first);
    block_weights.push_back(sum(circuit, {first, last}));
    first = last;
  }
  WeightTree blocks(circuit, std::move(block_weights));
  const Signal stuck = !circuit.any(blocks.total().bits);
  if (weights.size() == 1) return {{always}, stuck};

  Signals fraction(blocks.total().bits.size() + extra_random_bits);
  std::ranges::generate(fraction, random_bit);
  Number rank = scale(circuit, blocks.total(), fraction);
  const Signals in_block = blocks.descend(rank);
  if (block_size == 1) return {in_block, stuck};

  std::vector<Number> places;
  for (std::size_t place = 0; place < block_size; ++place) {
    Signals ways;
    for (std::size_t option = place; option < weights.size(); option += block_size) {
      ways.push_back(circuit.both(in_block[option / block_size], weights[option].bit(0)));
    }
    places.push_back({{circuit.any(std::move(ways))}, 1});
  }
  const Signals in_place = WeightTree(circuit, std::move(places)).descend(rank);
  Selection selection{{}, stuck};
  for (std::size_t option = 0; option < weights.size(); ++option) {
    selection.chosen.push_back(circuit.both(in_block[option / block_size], in_place[option % block_size]));
  }
  return selection;
}

}  // namespace

Selection select(Circuit& circuit, const std::vector<Number>& weights,
                 const std::function<Signal()>& random_bit) {
  std::vector<Number> possible;
  std::ranges::copy_if(weights, std::back_inserter(possible),
                       [](const Number& weight) { return weight.largest > 0; });
  if (possible.empty()) return {Signals(weights.size(), never), always};

  const Selection among_possible = select_possible(circuit, possible, random_bit);
  Selection selection{{}, among_possible.stuck};
  auto next = among_possible.chosen.begin();
  for (const Number& weight : weights) selection.chosen.push_back(weight.largest > 0 ? *next++ : never);
  return selection;
}

}  // namespace ludex::circuit
