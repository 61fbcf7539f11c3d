#include "interpreter/tactics/move_code.h"

#include "base/errors.h"
#include "interpreter/circuit/words/fold.h"

namespace ludex::tactics {

MoveCode::MoveCode(circuit::Netlist step, circuit::WordInputs inputs, std::size_t most_cost,
                   native::Backend backend)
    : step_(std::move(step)),
      inputs_(std::move(inputs)),
      most_cost_(most_cost),
      backend_(std::move(backend)),
      is_tried_(inputs_.slots - inputs_.fluent_bits.size()),
      ready_(is_tried_.size()) {}

void MoveCode::build(std::uint32_t move) const try {
  const std::scoped_lock lock(building_);
  if (is_tried_[move]) return;
  is_tried_[move] = true;
  const std::size_t fluents = inputs_.fluent_bits.size();
  circuit::Circuit gates;
  const circuit::Signals next =
      circuit::Rewriter(step_.circuit, gates, [&](circuit::Slot slot) {
        return slot < fluents ? gates.input(slot) : circuit::never.inverted_if(slot == fluents + move);
      }).copy(step_.outputs);
  circuit::WordOutputs outputs{{}, {{next.back()}}};
  for (auto word = next.begin(); word + 1 != next.end(); word += 64)
    outputs.results.emplace_back(word, word + 64);
  // It is built in the midst of a search, so it gets a millisecond or two.
  WorkMeter meter(30'000, "");
  circuit::WordProgram program = fold_into_words(
      circuit::WordNetlist(gates, outputs, inputs_, circuit::GateForm::factored, meter), inputs_, meter);
  if (program.cost() <= most_cost_) ready_[move] = &built_.emplace_back(std::move(program), backend_);
} catch (const LimitError&) {
  return;
}

}  // namespace ludex::tactics
