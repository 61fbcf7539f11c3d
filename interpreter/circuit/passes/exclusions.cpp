#include "interpreter/circuit/passes/exclusions.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "interpreter/circuit/passes/optimiser.h"
#include "interpreter/circuit/passes/prover.h"
#include "interpreter/circuit/passes/suspects.h"

namespace ludex::circuit {
namespace {

constexpr std::uint64_t allowance = 8'000'000;
constexpr std::size_t thorough = 20'000;  // gates

}  // namespace

Exclusions::Exclusions(const GroundGame& game, const Netlist& step, const GameTraits& traits,
                       Deadline deadline)
    : game_(game),
      step_(step),
      traits_(traits),
      meter_(std::numeric_limits<std::uint64_t>::max() / 2, "", std::move(deadline)),
      set_of_(game.fluents.size()) {}

bool Exclusions::is_exhausted() const { return meter_.spent() > allowance; }

void Exclusions::suspect() {
  if (std::exchange(suspected_, true) || step_.circuit.wires() > allowance / 8) return;
  for (std::vector<Slot>& fluents : suspect_exclusive_sets(game_, step_, traits_, meter_)) {
    for (const Slot fluent : fluents) set_of_[fluent] = suspects_.size();
    suspects_.push_back({std::move(fluents), Verdict::open, std::nullopt});
  }
}

std::optional<std::size_t> Exclusions::set_of(Slot fluent) {
  suspect();
  return set_of_[fluent];
}

// Most proofs need only nearby gates. A thorough one also knows that each role makes some move.
std::optional<Exclusions::Sets> Exclusions::prove_impossible(const Circuit& circuit, const Signals& signals,
                                                             std::size_t gates) {
  if (is_exhausted()) return std::nullopt;
  Prover prover(circuit, meter_);
  for (const Signal signal : signals) prover.require_any({signal});
  if (gates == thorough && &circuit == &step_.circuit) {
    for (const OneHotGroup& slots : game_.move_slots()) {
      Signals moves;
      for (const Slot slot : slots) moves.push_back(step_.circuit.input(slot));
      prover.require_any(moves);
    }
  }
  for (; gates > 0; --gates) {
    const std::optional<Node> node = prover.widen();
    if (!node) break;
    if (circuit.gate(*node) != Gate::input) continue;
    const Slot slot = circuit.slot(*node);
    const Signal input(*node, false);
    if (slot < set_of_.size()) {
      const std::optional<std::size_t> set = set_of_[slot];
      if (set && suspects_[*set].verdict != Verdict::refuted) prover.add_to_set(*set, input, true);
    } else if (&circuit == &step_.circuit) {
      const auto later_roles = std::ranges::count_if(
          game_.roles, [&](const GroundRole& role) { return role.first_move_slot > slot; });
      prover.add_to_set(suspects_.size() + later_roles, input, false);
      prover.require_any({!input, step_.outputs[slot]});
    }
  }
  return prover.prove_impossible();
}

std::optional<Exclusions::Sets> Exclusions::prove_impossible(const Circuit& circuit, const Signals& signals) {
  for (const std::size_t gates : {thorough / 20, thorough / 8, thorough}) {
    if (std::optional<Sets> premises = prove_impossible(circuit, signals, gates)) return premises;
  }
  return std::nullopt;
}

bool Exclusions::follows_from_premises(std::size_t set) {
  const auto is_refuted = [&](std::size_t other) { return suspects_[other].verdict == Verdict::refuted; };
  Suspect& suspect = suspects_[set];
  if (suspect.premises && std::ranges::none_of(*suspect.premises, is_refuted)) return true;
  Signals next;
  for (const Slot fluent : suspect.fluents) next.push_back(step_.outputs[fluent]);
  suspect.premises = prove_impossible(step_.circuit, {several(step_.circuit, next)});
  return suspect.premises.has_value();
}

// The initial state fits every suspect, so sets that follow from each other hold for ever.
bool Exclusions::is_exclusive(std::size_t set) {
  while (suspects_[set].verdict == Verdict::open) {
    Sets family = {set};
    std::size_t shown = 0;
    for (; shown < family.size() && follows_from_premises(family[shown]); ++shown) {
      for (const std::size_t premise : *suspects_[family[shown]].premises) {
        if (suspects_[premise].verdict == Verdict::open && std::ranges::count(family, premise) == 0)
          family.push_back(premise);
      }
    }
    if (shown < family.size()) {
      suspects_[family[shown]].verdict = Verdict::refuted;
    } else {
      for (const std::size_t member : family) suspects_[member].verdict = Verdict::proved;
    }
  }
  return suspects_[set].verdict == Verdict::proved;
}

bool Exclusions::never_together(const Circuit& circuit, const Signals& signals) {
  suspect();
  while (const std::optional<Sets> premises = prove_impossible(circuit, signals)) {
    if (std::ranges::all_of(*premises, [&](std::size_t set) { return is_exclusive(set); })) return true;
  }
  return false;
}

std::vector<std::vector<Slot>> Exclusions::proved_sets() const {
  std::vector<std::vector<Slot>> sets;
  for (const Suspect& suspect : suspects_) {
    if (suspect.verdict == Verdict::proved) sets.push_back(suspect.fluents);
  }
  return sets;
}

}  // namespace ludex::circuit
