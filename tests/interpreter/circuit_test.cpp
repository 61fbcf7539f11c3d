#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "interpreter/circuit/passes/optimiser.h"
#include "interpreter/circuit/steps/selector.h"
#include "interpreter/native/code/x86.h"
#include "interpreter/native/planes.h"
#include "tests/support/games.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

using circuit::KernelCircuit;
using circuit::Number;
using circuit::Signal;
using circuit::Signals;
using circuit::Slot;
using native::lane_count;
using native::Lanes;

using Memory = std::vector<Lanes>;

Lanes random_lanes(Random& random) {
  Lanes lanes;
  for (std::uint64_t& word : lanes.words) word = random.bits();
  return lanes;
}

bool bit_of(const Lanes& lanes, std::size_t lane) { return (lanes.words[lane / 64] >> lane % 64) % 2 != 0; }

class LoadedKernel {
 public:
  LoadedKernel(const KernelCircuit& kernel, const native::Backend& backend, const Passes& passes = {})
      : program(native::generate_code(kernel, backend.target, passes)),
        width_(backend.words_per_vector),
        kernel_(backend.load(program)) {}

  [[nodiscard]] Memory run(Memory memory) const {
    native::Planes planes(static_cast<Slot>(memory.size()), width_);
    native::Planes scratch(program.scratch_slots, width_);
    for (Slot slot = 0; slot < memory.size(); ++slot) planes.put(slot, memory[slot]);
    for (Slot slot = 0; slot < program.scratch_slots; ++slot) scratch.put(slot, ~Lanes{});
    for (std::size_t block = 0; block * width_ < native::lane_words; ++block) {
      kernel_->run(planes.block(block), scratch.block(0));
    }
    for (Slot slot = 0; slot < memory.size(); ++slot) memory[slot] = planes.get(slot);
    return memory;
  }

  native::VectorProgram program;

 private:
  std::size_t width_;
  std::unique_ptr<native::Kernel> kernel_;
};

// A signal, with the value that plain Boolean operations give it.
struct Wire {
  Signal signal;
  Lanes value;

  Wire operator!() const { return {!signal, ~value}; }
};

// Evaluates each gate as it is made, so the expected values owe nothing to Circuit's folding.
class RandomCircuit {
 public:
  RandomCircuit() : random_(pick(1000)) {
    add_inputs();
    for (std::size_t gates = 1 + pick(one_in(3) ? 400 : 60); gates > 0; --gates) {
      if (one_in(20)) {
        add_loop();
      } else {
        wires_.push_back(make_gate());
      }
    }
    add_outputs();
  }

  KernelCircuit kernel;
  std::vector<circuit::OneHotGroup> groups;
  Memory before;
  Memory after;

 private:
  circuit::Circuit& gates() { return kernel.netlist.circuit; }

  void add_inputs() {
    for (std::size_t count = 1 + pick(50); count > 0; --count) before.push_back(random_lanes(random_));
    for (std::size_t count = pick(3); count > 0; --count) {
      circuit::OneHotGroup& group = groups.emplace_back(1 + pick(8));
      std::iota(group.begin(), group.end(), before.size());
      before.resize(before.size() + group.size());
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        before[group[random_.below(group.size())]].words[lane / 64] |= std::uint64_t{1} << lane % 64;
      }
    }
    for (Slot slot = 0; slot < before.size(); ++slot) wires_.push_back({gates().input(slot), before[slot]});
  }

  // Recent wires make depth and shared factors; old ones keep many values alive.
  Wire any_wire() {
    const std::size_t reach = one_in(2) ? wires_.size() : std::min<std::size_t>(wires_.size(), 8);
    const Wire& wire = wires_[wires_.size() - 1 - pick(reach)];
    return one_in(2) ? !wire : wire;
  }

  Wire conjunction(const std::vector<Wire>& parts) {
    Signals signals;
    Lanes value = ~Lanes{};
    for (const Wire& part : parts) {
      signals.push_back(part.signal);
      value = value & part.value;
    }
    return {gates().all(signals), value};
  }

  Wire make_gate() {
    const Wire a = any_wire();
    const Wire b = any_wire();
    const Wire c = any_wire();
    switch (pick(6)) {
      case 0: return {gates().both(a.signal, b.signal), a.value & b.value};
      case 1: return conjunction({a, b, c, any_wire()});
      case 2:
        return {gates().choose(a.signal, b.signal, c.signal), (a.value & b.value) | (~a.value & c.value)};
      case 3:
        return conjunction({!conjunction({a, b}), !conjunction({a, c, any_wire()}), !conjunction({b, c})});
      default: return {gates().differ(a.signal, b.signal), (a.value & ~b.value) | (~a.value & b.value)};
    }
  }

  // Each recall is a sum of products of an outside wire and recalls, as a recursive relation's tuple is.
  void add_loop() {
    struct Product {
      std::size_t head;
      Wire condition;
      std::vector<std::size_t> recalls;
    };
    std::vector<Wire> recalls(1 + pick(one_in(8) ? 40 : 5));
    for (Wire& recall : recalls) recall.signal = gates().recall();
    std::vector<Product> products;
    for (std::size_t count = 3 * recalls.size(); count > 0; --count) {
      Product& product = products.emplace_back(Product{pick(recalls.size()), any_wire(), {}});
      if (one_in(8)) product.condition = {circuit::always, ~Lanes{}};
      for (std::size_t more = pick(3); more > 0; --more) product.recalls.push_back(pick(recalls.size()));
    }
    std::vector<Signals> sums(recalls.size());
    // Every round but the last makes another recall true in a lane.
    for (std::size_t round = 0; round <= recalls.size(); ++round) {
      for (const Product& product : products) {
        std::vector<Wire> parts = {product.condition};
        for (const std::size_t recall : product.recalls) parts.push_back(recalls[recall]);
        const Wire holds = conjunction(parts);
        recalls[product.head].value = recalls[product.head].value | holds.value;
        if (round == 0) sums[product.head].push_back(holds.signal);
      }
    }
    for (std::size_t head = 0; head < recalls.size(); ++head) {
      gates().define(recalls[head].signal, gates().any(sums[head]));
    }
    wires_.insert(wires_.end(), recalls.begin(), recalls.end());
  }

  // Some outputs overwrite inputs, and some slots must stay as they were.
  void add_outputs() {
    for (std::size_t count = pick(30); count > 0; --count) before.push_back(random_lanes(random_));
    after = before;
    std::vector<Slot>& slots = kernel.destinations;
    slots.resize(before.size());
    std::iota(slots.begin(), slots.end(), 0);
    shuffle(slots);
    slots.resize(1 + pick(slots.size()));
    for (const Slot slot : slots) {
      const Wire output = any_wire();
      kernel.netlist.outputs.push_back(output.signal);
      after[slot] = output.value;
    }
  }

  Random random_;
  std::vector<Wire> wires_ = {{circuit::never, {}}};
};

TEST(RandomCircuits, KeepTheirValuesThroughEveryPassAndBackend) {
  int with_loops = 0;
  int with_spills = 0;
  for_all(300, [&] {
    const RandomCircuit made;
    WorkMeter meter(limits::circuit_work, "too large");
    const circuit::Netlist& netlist = made.kernel.netlist;
    const std::vector<std::pair<std::string, circuit::Netlist>> passes = {
        {"no pass", netlist},
        {"simplify", simplify(netlist, made.groups, meter)},
        {"share", share(netlist, meter)},
        {"both", circuit::Optimiser{{}, meter, ""}.extract(netlist.circuit, netlist.outputs, made.groups)}};
    Passes late;
    for (const Pass pass : {Pass::order, Pass::addressing}) {
      if (one_in(4)) late.switch_off(pass);
    }
    const auto few_registers = static_cast<std::uint8_t>(4 + pick(4));
    bool spills = false;
    for (const auto& [pass, result] : passes) {
      for (native::Backend backend : every_backend()) {
        for (const std::uint8_t registers : {backend.target.registers, few_registers}) {
          backend.target.registers = registers;
          const LoadedKernel kernel({result, made.kernel.destinations, pass}, backend, late);
          demand(std::ranges::equal(kernel.run(made.before), made.after, {}, &Lanes::words, &Lanes::words),
                 fmt::format("wrong after {}, on {} with {} registers", pass, backend.name, registers));
          spills |= registers == 32 && kernel.program.scratch_slots > 40;
        }
      }
    }
    with_loops += !circuit::Cone(netlist.circuit, netlist.outputs).loops.empty();
    with_spills += spills;
  });
  EXPECT_GE(with_loops, 120);
  EXPECT_GE(with_spills, 20);
}

TEST(Backends, FollowTheProcessorAndTheSystem) {
  std::vector<std::string> expected;
#ifdef __x86_64__
  // The compiler's test includes whether the system saves the registers.
  if (__builtin_cpu_supports("avx512f")) expected.emplace_back("avx512");
  if (__builtin_cpu_supports("avx2")) expected.emplace_back("avx2");
#endif
  expected.emplace_back("portable");
  std::vector<std::string> names;
  for (const native::Backend& backend : native::available_backends()) names.push_back(backend.name);
  EXPECT_EQ(names, expected);
  EXPECT_THROW(native::backend_named("mmx"), InputError);
}

// Slot i says whether option i is on offer, and is overwritten by whether it is chosen. Then comes `stuck`.
struct Selector {
  explicit Selector(const std::vector<std::uint32_t>& weights) : options(static_cast<Slot>(weights.size())) {
    circuit::Circuit& gates = kernel.netlist.circuit;
    std::vector<Number> numbers;
    for (Slot slot = 0; slot < options; ++slot)
      numbers.push_back(Number::constant_if(gates.input(slot), weights[slot]));
    for (Number& number : numbers) number.widen_to(1);
    const circuit::WeightTable table = circuit::in_blocks(numbers);
    const circuit::Selection selection = select(gates, table, [&] { return gates.input(slots++); });
    for (const circuit::WeightTable::Cell& cell : table.cells)
      kernel.netlist.outputs.push_back(gates.both(selection.rows[cell.row], selection.columns[cell.column]));
    kernel.netlist.outputs.push_back(selection.stuck);
    kernel.destinations.resize(options + 1);
    std::iota(kernel.destinations.begin(), kernel.destinations.end(), 0);
  }

  Slot options;
  Slot slots = options + 1;
  KernelCircuit kernel;
};

TEST(Selector, ChoosesOneOfferedOptionInEachLane) {
  for_all(100, [] {
    std::vector<std::uint32_t> weights(1 + pick(one_in(2) ? 300 : 8), 1);
    if (one_in(2)) std::ranges::generate(weights, [] { return static_cast<std::uint32_t>(pick(20)); });
    const Selector selector(weights);
    Random random(pick(1000));
    Memory before(selector.slots);
    std::ranges::generate(before, [&] { return random_lanes(random); });
    for (std::size_t thinnings = pick(8); thinnings > 0; --thinnings) {
      for (Slot slot = 0; slot < selector.options; ++slot) before[slot] = before[slot] & random_lanes(random);
    }
    for (const native::Backend& backend : every_backend()) {
      const Memory after = LoadedKernel(selector.kernel, backend).run(before);
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        int offered = 0;
        int chosen = 0;
        int chosen_of_offered = 0;
        for (Slot slot = 0; slot < selector.options; ++slot) {
          const bool on_offer = bit_of(before[slot], lane) && weights[slot] > 0;
          offered += on_offer;
          chosen += bit_of(after[slot], lane);
          chosen_of_offered += on_offer && bit_of(after[slot], lane);
        }
        demand(bit_of(after[selector.options], lane) == (offered == 0), "wrong about being stuck");
        demand(chosen == std::min(offered, 1) && chosen_of_offered == chosen, "not one offered option");
      }
    }
  });
}

// Every `gap`-th option is not on offer. The random planes are the engine's own.
void expect_fair_draws(const std::vector<std::uint32_t>& weights, Slot gap, int passes) {
  const Selector selector(weights);
  const LoadedKernel kernel(selector.kernel, every_backend().front());
  Random seeds(1);
  native::LaneRandom random(seeds);
  native::Planes coins(selector.slots, native::lane_words);
  Memory memory(selector.slots);
  double total = 0;
  for (Slot slot = 0; slot < selector.options; ++slot) {
    if (slot % gap == 0) continue;
    memory[slot] = ~Lanes{};
    total += weights[slot];
  }
  std::vector<double> counts(selector.options);
  for (int pass = 0; pass < passes; ++pass) {
    coins.randomise({selector.options, selector.slots - selector.options}, random);
    for (Slot slot = selector.options; slot < selector.slots; ++slot) memory[slot] = coins.get(slot);
    const Memory chosen = kernel.run(memory);
    for (Slot slot = 0; slot < selector.options; ++slot)
      counts[slot] += static_cast<double>(chosen[slot].count());
  }
  const double draws = passes * static_cast<double>(lane_count);
  ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), draws);
  double chi_squared = 0;
  double freedom = -1;
  for (Slot slot = 0; slot < selector.options; ++slot) {
    const double expected = slot % gap == 0 ? 0 : draws * weights[slot] / total;
    if (expected == 0) {
      EXPECT_EQ(counts[slot], 0) << slot;
      continue;
    }
    chi_squared += std::pow(counts[slot] - expected, 2) / expected;
    ++freedom;
  }
  EXPECT_NEAR(chi_squared, freedom, 4 * std::sqrt(2 * freedom));
}

TEST(Selector, IsUniformOverAFewMoves) { expect_fair_draws(std::vector<std::uint32_t>(11, 1), 3, 2000); }

TEST(Selector, IsUniformOverThousandsOfMoves) {
  expect_fair_draws(std::vector<std::uint32_t>(3500, 1), 7, 2000);
}

TEST(Selector, FollowsTheWeightsOfThousandsOfMoves) {
  std::vector<std::uint32_t> weights(2000);
  Random random(2);
  std::ranges::generate(weights, [&] { return static_cast<std::uint32_t>(1 + random.below(15)); });
  expect_fair_draws(weights, 7, 1000);
}

TEST(Selector, FollowsWeights) {
  expect_fair_draws({9, 1, 2, 0, 3, 50, 1, 7, 100, 13, 1, 64, 31}, 5, 2000);
  expect_fair_draws({1, limits::move_weight, 1000, 333'333, 0, 999'999, 4096}, 100, 2000);
}

}  // namespace
}  // namespace ludex::test
