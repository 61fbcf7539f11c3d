#include "interpreter/circuit/steps/drawn_kernel.h"

#include <algorithm>

#include "interpreter/circuit/steps/step_logic.h"

namespace ludex::circuit {
namespace {

// What an edit adds must have been copied before the node is.
class Editor final : public Rewriter {
 public:
  Editor(const Circuit& from, Circuit& to, InputMap inputs, Edits edits)
      : Rewriter(from, to, std::move(inputs)), edits_(std::move(edits)) {}

  [[nodiscard]] Signals additions() const {
    Signals added;
    for (const auto& [node, edit] : edits_) added.insert(added.end(), edit.added.begin(), edit.added.end());
    return added;
  }

 private:
  Signal copy_conjunction(Node node, const Cone& cone) override {
    const auto found = edits_.find(node);
    if (found == edits_.end()) return Rewriter::copy_conjunction(node, cone);
    Edit& edit = found->second;
    std::sort(edit.removed.begin(), edit.removed.end());
    Signals fanins = edit.added;
    std::ranges::set_difference(from().fanins(node), edit.removed, std::back_inserter(fanins));
    for (Signal& fanin : fanins) fanin = copy_of(fanin);
    return to().all(std::move(fanins));
  }

  Edits edits_;
};

}  // namespace

DrawnKernel::DrawnKernel(Circuit& circuit, const GroundGame& game, const std::vector<Options>& roles,
                         const PlayoutLayout::Step& step, Slot first_free)
    : circuit_(circuit),
      game_(game),
      roles_(roles),
      fluents_(static_cast<Slot>(game.fluents.size())),
      first_free_(first_free),
      moves_(game.input_slots - fluents_, never),
      stuck_(roles.size(), always) {
  for (Role role = 0; role < roles.size(); ++role) {
    if (step.possible_moves[role].size() != 1) continue;
    const Slot only = step.possible_moves[role].front();
    moves_[game.roles[role].first_move_slot + only - fluents_] = always;
    stuck_[role] = !roles[role].candidates[only];
  }
  for (const MoveTable& table : step.tables) draws_.push_back(set_up(table));
}

Signal DrawnKernel::candidate(const MoveTable& table, std::size_t drawer, Slot move) const {
  return roles_[table.drawers[drawer].role].candidates[move];
}

DrawnKernel::Draw DrawnKernel::set_up(const MoveTable& table) {
  const auto weight_of = [&](const MoveTable::Entry& entry) {
    Number weight = masked(circuit_, candidate(table, entry.drawer, entry.move),
                           roles_[table.drawers[entry.drawer].role].odds[entry.move]);
    weight.widen_to(1);
    return weight;
  };
  const auto join = [&](const std::vector<Number>& weights) { return one_of(circuit_, weights); };
  Draw draw{&table, table.weights(weight_of, join), Signals(table.shared_rows), {}, {}};
  auto& [rows, columns] = draw.lines;
  columns.resize(table.columns);
  std::ranges::generate(draw.shared_rows, [&] { return answer(); });
  std::ranges::generate(columns, [&] { return answer(); });
  draw.empty = answer();

  Signals acts;
  for (const MoveTable::Drawer& drawer : table.drawers) {
    acts.push_back(drawer.idle ? !candidate(table, acts.size(), *drawer.idle) : always);
    if (drawer.idle)
      moves_[game_.roles[drawer.role].first_move_slot + *drawer.idle - fluents_] = !acts.back();
    stuck_[drawer.role] = circuit_.both(acts.back(), draw.empty);
  }
  for (const MoveTable::Row& row : table.rows) {
    rows.push_back(circuit_.all({draw.shared_rows[row.shared], row.drawer ? acts[*row.drawer] : always,
                                 row.fluent ? circuit_.input(*row.fluent) : always}));
  }
  for (const MoveTable::Entry& entry : table.entries)
    moves_[entry.slot - fluents_] =
        circuit_.both(rows[entry.row], table.columns > 1 ? columns[entry.column] : always);
  return draw;
}

// Rules often ask whether a role has any move, which the selector has counted.
void DrawnKernel::ask_the_total(const Draw& draw, const Cone& cone, const Cone& before_the_draw,
                                Edits& edits) const {
  Signals none;
  for (const MoveTable::Entry& entry : draw.table->entries)
    none.push_back(!candidate(*draw.table, entry.drawer, entry.move));
  std::sort(none.begin(), none.end());
  none.erase(std::unique(none.begin(), none.end()), none.end());
  for (const Node node : cone.nodes) {
    if (circuit_.gate(node) != Gate::conjunction || before_the_draw.uses[node] > 0 ||
        circuit_.fanins(node).size() < none.size() || !std::ranges::includes(circuit_.fanins(node), none)) {
      continue;
    }
    Edit& edit = edits[node];
    edit.removed.insert(edit.removed.end(), none.begin(), none.end());
    edit.added.push_back(draw.empty);
  }
}

Netlist DrawnKernel::without_moves(const Signals& outputs, const Signals& weights,
                                   const Optimiser& optimiser) {
  Edits edits;
  Signals answers;
  for (const Draw& draw : draws_) {
    answers.push_back(draw.empty);
    if (!optimiser.passes.has(Pass::tables)) continue;
    const Cone cone(circuit_, outputs);
    optimiser.meter.spend(cone.operations);
    ask_the_total(draw, cone, Cone(circuit_, weights), edits);
    MoveSums(circuit_, cone, draw.table->entries, fluents_, game_.input_slots)
        .rewrite(*draw.table, draw.lines, circuit_, edits);
  }
  Netlist netlist;
  Signals moves;
  const auto input = [&](Slot slot) {
    return slot >= fluents_ && slot < game_.input_slots ? moves[slot - fluents_]
                                                        : netlist.circuit.input(slot);
  };
  Editor editor(circuit_, netlist.circuit, input, std::move(edits));
  editor.copy(answers);
  moves = editor.copy(moves_);
  editor.copy(editor.additions());
  netlist.outputs = editor.copy(outputs);
  return netlist;
}

KernelCircuit DrawnKernel::finish(KernelCircuit writes, SlotRange& random, const Optimiser& optimiser) && {
  Places weights;
  for (Draw& draw : draws_) {
    for (WeightTable::Cell& cell : draw.weights.cells) weights.add(cell.weight.bits);
  }
  Signals outputs = weights.values();
  const std::size_t weight_bits = outputs.size();
  outputs.insert(outputs.end(), writes.netlist.outputs.begin(), writes.netlist.outputs.end());
  Netlist logic = without_moves(outputs, weights.values(), optimiser);
  optimiser.report(name_of(Pass::tables), logic);
  optimiser.simplify(logic, {});
  optimiser.share(logic);

  KernelCircuit kernel{{}, std::move(writes.destinations), optimiser.part};
  Circuit& circuit = kernel.netlist.circuit;
  Signals answers;
  Rewriter rewriter(logic.circuit, circuit, [&](Slot slot) {
    return slot < first_free_ ? circuit.input(slot) : answers[slot - first_free_];
  });
  weights.assign(rewriter.copy(std::span(logic.outputs).first(weight_bits)));
  random = {first_free_, 0};
  for (const Draw& draw : draws_) {
    const Selection selection =
        select(circuit, draw.weights, [&] { return circuit.input(random.first + random.count++); });
    answers.insert(answers.end(), selection.rows.begin(), selection.rows.end());
    answers.insert(answers.end(), selection.columns.begin(), selection.columns.end());
    answers.push_back(selection.stuck);
  }
  kernel.netlist.outputs = rewriter.copy(std::span(logic.outputs).subspan(weight_bits));
  optimiser.report("draw", kernel.netlist);
  return kernel;
}

}  // namespace ludex::circuit
