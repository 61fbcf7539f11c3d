#include "interpreter/native/compiled_rules.h"

#include <stdexcept>

namespace ludex::native {

SlotMap::SlotMap(const circuit::TermSlots& slots) {
  if (slots.terms.empty()) return;
  // Terms that were made together have neighbouring numbers, so an array serves nearly all.
  const std::size_t reach = 16 * slots.terms.size() + 4096;
  lowest_ = bits_of(std::ranges::min(slots.terms));
  Slot slot = slots.first;
  for (const Term term : slots.terms) {
    const std::size_t offset = bits_of(term) - lowest_;
    if (offset < reach) nearby_.resize(std::max(nearby_.size(), offset + 1), absent);
    (offset < reach ? nearby_[offset] : elsewhere_[term]) = slot++;
  }
}

Slot SlotMap::find_elsewhere(Term term) const {
  const auto found = elsewhere_.find(term);
  if (found == elsewhere_.end()) throw std::invalid_argument("a fact or move that this game can never reach");
  return found->second;
}

CompiledRules::CompiledRules(const circuit::GroundGame& game, const GameTraits& traits,
                             const Backend& backend, WorkMeter& meter)
    : words_per_vector(backend.words_per_vector), fluent_slots({game.fluents, 0}) {
  const auto load = [&](const circuit::KernelCircuit& kernel) {
    // Charged by the circuit and not the code, so that every instruction set accepts the same games.
    meter.spend(kernel.netlist.circuit.wires() + kernel.destinations.size());
    const VectorProgram program = generate_code(kernel, backend.target);
    scratch_slots = std::max(scratch_slots, program.scratch_slots);
    return backend.load(program);
  };

  circuit::QueryCircuits queries = circuit::build_query_circuits(game, meter);
  query = std::move(queries.layout);
  for (const auto& role : query.roles) move_slots.emplace_back(role.moves);
  choices = load(queries.choices);
  goals = load(queries.goals);
  percepts = load(queries.percepts);
  advance = load(queries.advance);

  circuit::PlayoutCircuits playouts = circuit::build_playout_circuits(game, traits, meter);
  playout = std::move(playouts.layout);
  for (const circuit::KernelCircuit& step : playouts.steps) steps.push_back(load(step));
  score = load(playouts.score);
}

}  // namespace ludex::native
