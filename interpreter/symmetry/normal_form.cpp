#include "interpreter/symmetry/normal_form.h"

#include <algorithm>

#include "interpreter/symmetry/counters.h"

namespace ludex::symmetry {
namespace {

using circuit::Circuit;
using circuit::Gate;
using circuit::Node;
using circuit::Signal;
using circuit::Signals;

void add_conjuncts(const Circuit& circuit, Signal signal, Signals& conjuncts) {
  if (signal.inverted() || circuit.gate(signal.node()) != Gate::conjunction)
    return conjuncts.push_back(signal);
  const std::span<const Signal> fanins = circuit.fanins(signal.node());
  conjuncts.insert(conjuncts.end(), fanins.begin(), fanins.end());
}

// Each stage merges nested conjunctions.
enum class Regrouping : std::uint8_t {
  merge,
  reduce,  // a & ~(a & b) becomes a & ~b
  expand,  // x | a & (b | c) becomes x | a & b | a & c
};

class Normaliser final : public circuit::Rewriter {
 public:
  Normaliser(const Circuit& from, Circuit& to, Regrouping stage, WorkMeter& meter)
      : Rewriter(from, to), stage_(stage), meter_(meter) {}

 private:
  static constexpr std::size_t most_factors = 16;

  Signal copy_conjunction(Node node, const circuit::Cone& /*cone*/) override {
    Signals fanins;
    for (const Signal fanin : from().fanins(node)) fanins.push_back(copy_of(fanin));
    std::sort(fanins.begin(), fanins.end());
    Signals conjuncts;
    for (const Signal fanin : fanins) {
      if (stage_ == Regrouping::expand && add_expanded(!fanin, conjuncts)) continue;
      add_conjuncts(to(), stage_ == Regrouping::reduce ? given(fanins, fanin) : fanin, conjuncts);
    }
    meter_.spend(conjuncts.size());
    return to().all(std::move(conjuncts));
  }

  [[nodiscard]] bool is_sum(Signal signal) const {
    return signal.inverted() && to().gate(signal.node()) == Gate::conjunction;
  }

  Signal given(const Signals& known, Signal signal) {
    if (!is_sum(signal) || to().fanins(signal.node()).size() > most_factors) return signal;
    Signals rest;
    add_conjuncts(to(), !signal, rest);
    const auto is_known = [&](Signal part) { return std::binary_search(known.begin(), known.end(), part); };
    return std::erase_if(rest, is_known) == 0 ? signal : !to().all(std::move(rest));
  }

  // Adds the negation of each product that this one expands to.
  bool add_expanded(Signal product, Signals& negations) {
    const auto is_a_sum = [&](Signal signal) { return is_sum(signal); };
    if (!is_sum(!product) || to().fanins(product.node()).size() > most_factors) return false;
    Signals factors;
    add_conjuncts(to(), product, factors);
    if (std::ranges::count_if(factors, is_a_sum) != 1) return false;
    Signals failures;
    add_conjuncts(to(), !*std::ranges::find_if(factors, is_a_sum), failures);
    if (failures.size() > most_factors) return false;
    std::erase_if(factors, is_a_sum);
    for (const Signal failure : failures) {
      Signals expanded = factors;
      add_conjuncts(to(), !failure, expanded);
      meter_.spend(expanded.size());
      negations.push_back(!to().all(std::move(expanded)));
    }
    return true;
  }

  Regrouping stage_;
  WorkMeter& meter_;
};

NormalForm with_sums_as_totals(const circuit::GroundGame& game, Signals outputs, WorkMeter& meter) {
  NormalForm form;
  Circuit& copy = form.netlist.circuit;
  std::vector<bool> is_made(game.fluents.size(), true);
  for (const circuit::GroundRole& role : game.roles) {
    for (const Signal legal : role.legal.signals) is_made.push_back(legal != circuit::never);
  }
  circuit::Rewriter rewriter(game.circuit, copy, [&](circuit::Slot slot) {
    return is_made[slot] ? copy.input(slot) : circuit::never;
  });
  for (const circuit::WeightedSum& sum : game.circuit.sums()) {
    meter.spend(sum.terms.size() * sum.bits.size());
    NormalForm::Total total{"", outputs.size(), {}};
    for (const auto& [term, weight] : sum.terms) {
      outputs.push_back(term);
      total.weights.push_back(weight);
    }
    for (std::size_t place = 0; place < sum.bits.size(); ++place) {
      // An older gate may be one that a term depends on.
      if (sum.bits[place].node() < sum.first_gate) continue;
      const Signal input = copy.input(game.input_slots + static_cast<circuit::Slot>(form.totals.size()));
      rewriter.replace(sum.bits[place].node(), input.inverted_if(sum.bits[place].inverted()));
      total.function = "bit " + std::to_string(place);
      form.totals.push_back(total);
    }
  }
  form.netlist.outputs = rewriter.copy(outputs);
  return form;
}

void take_counters_as_totals(NormalForm& form, circuit::Slot first_slot, WorkMeter& meter) {
  const Circuit& gates = form.netlist.circuit;
  Signals outputs = form.netlist.outputs;
  const Counters counters(gates, circuit::Cone(gates, outputs));
  circuit::Netlist result;
  circuit::Rewriter rewriter(gates, result.circuit);
  std::vector<bool> is_met(gates.size());
  for (Signals waiting = outputs; !waiting.empty();) {
    const Node node = waiting.back().node();
    waiting.pop_back();
    if (is_met[node]) continue;
    is_met[node] = true;
    const std::optional<Counters::Counter> counter = counters.at(node);
    if (!counter) {
      std::ranges::copy(gates.fanins(node), std::back_inserter(waiting));
      continue;
    }
    meter.spend(counter->members.size());
    rewriter.replace(node, result.circuit.input(first_slot + static_cast<circuit::Slot>(form.totals.size())));
    form.totals.push_back(
        {counter->holds.to_string(), outputs.size(), std::vector<std::uint64_t>(counter->members.size(), 1)});
    for (const Node member : counter->members) {
      outputs.emplace_back(member, false);
      waiting.emplace_back(member, false);
    }
  }
  result.outputs = rewriter.copy(outputs);
  form.netlist = std::move(result);
}

}  // namespace

NormalForm normal_form_of(const circuit::GroundGame& game, const Signals& outputs, WorkMeter& meter) {
  constexpr std::uint64_t work_of_a_wire = 8;
  meter.spend(work_of_a_wire * game.circuit.wires());
  NormalForm form = with_sums_as_totals(game, outputs, meter);
  take_counters_as_totals(form, game.input_slots, meter);
  // Each stage must see the whole result of the one before, or it would break symmetries that this has.
  for (const Regrouping stage : {Regrouping::merge, Regrouping::reduce, Regrouping::expand})
    form.netlist = circuit::rewrite<Normaliser>(form.netlist, stage, meter);
  return form;
}

}  // namespace ludex::symmetry
