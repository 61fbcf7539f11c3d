#include "interpreter/circuit/passes/optimiser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ludex::circuit {
namespace {

std::string text_of(const Circuit& circuit, Signal signal) {
  if (signal.is_constant()) return signal == always ? "1" : "0";
  const Node node = signal.node();
  const bool is_input = circuit.gate(node) == Gate::input;
  return fmt::format("{}{}{}", signal.inverted() ? "~" : "", is_input ? "s" : "g",
                     is_input ? circuit.slot(node) : node);
}

std::string listing_of(const Netlist& netlist) {
  const Circuit& circuit = netlist.circuit;
  std::string text;
  for (const Node node : Cone(circuit, netlist.outputs).nodes) {
    std::vector<std::string> fanins;
    for (const Signal fanin : circuit.fanins(node)) fanins.push_back(text_of(circuit, fanin));
    if (fanins.empty()) continue;
    text += fmt::format("g{} = {}{}\n", node, circuit.gate(node) == Gate::recall ? "recall " : "",
                        fmt::join(fanins, circuit.gate(node) == Gate::parity ? " ^ " : " & "));
  }
  for (std::size_t index = 0; index < netlist.outputs.size(); ++index)
    text += fmt::format("out{} = {}\n", index, text_of(circuit, netlist.outputs[index]));
  return text;
}

}  // namespace

void Optimiser::simplify(Netlist& netlist, const std::vector<OneHotGroup>& groups) const {
  if (!passes.has(Pass::simplify)) return;
  // The first round leaves gates with a single use, which the second can merge.
  netlist = circuit::simplify(circuit::simplify(netlist, groups, meter), groups, meter);
  report(name_of(Pass::simplify), netlist);
}

void Optimiser::share(Netlist& netlist) const {
  if (!passes.has(Pass::share)) return;
  netlist = circuit::share(netlist, meter);
  report(name_of(Pass::share), netlist);
}

Netlist Optimiser::extract(const Circuit& circuit, const Signals& outputs,
                           const std::vector<OneHotGroup>& groups) const {
  Netlist netlist;
  netlist.outputs = Rewriter(circuit, netlist.circuit).copy(outputs);
  report("ground", netlist);
  simplify(netlist, groups);
  share(netlist);
  return netlist;
}

void Optimiser::report(std::string_view pass, const Netlist& netlist) const {
  if (!passes.watcher) return;
  passes.watcher({pass, part, Cone(netlist.circuit, netlist.outputs).operations, "gates",
                  [&] { return listing_of(netlist); }});
}

void Optimiser::report(Pass pass, std::size_t size, std::string_view unit,
                       const std::function<std::string()>& listing) const {
  if (passes.watcher) passes.watcher({name_of(pass), part, size, unit, listing});
}

}  // namespace ludex::circuit
