#include "interpreter/ground/lookahead/assumptions.h"

#include <algorithm>

namespace ludex::circuit {
namespace {

bool are_values_of_one_var(Term a, Term b, const gdl::Program& program) {
  const TermStore& terms = *program.terms;
  const std::span<const Term> first = terms.arguments(a);
  const std::span<const Term> second = terms.arguments(b);
  const auto declares = [&](const gdl::DeclaredVariable& variable) {
    return variable.has_value && variable.functor == terms.functor(a) && variable.arity + 1 == first.size();
  };
  return terms.functor(a) == terms.functor(b) && first.size() == second.size() &&
         std::ranges::any_of(program.declared_variables, declares) &&
         std::equal(first.begin(), first.end() - 1, second.begin());
}

}  // namespace

Assumptions::Assumptions(const GroundGame& game, const gdl::Program& program)
    : circuit_(game.circuit), facts_(game.fluents.size()) {
  // They are sorted, so the values of a var lie together.
  for (Slot first = 0, end = 1; first < game.fluents.size(); first = end++) {
    while (end < game.fluents.size() &&
           are_values_of_one_var(game.fluents[first], game.fluents[end], program))
      ++end;
    values_.resize(end, {first, end});
  }
}

bool Assumptions::assume(const Signals& signals) {
  constexpr int most_rounds = 4;
  for (int round = 0; round < most_rounds; ++round) {
    const std::size_t known = size();
    int patience = 1000;
    if (!std::ranges::all_of(signals, [&](Signal signal) { return imply(signal, patience); })) return false;
    if (size() == known) break;
  }
  return true;
}

void Assumptions::retract_to(std::size_t size) {
  for (; trail_.size() > size; trail_.pop_back()) facts_[trail_.back()] = Truth::unknown;
  ++version_;
}

Signal Assumptions::settle(Signal signal) {
  int patience = 60;
  const Truth truth = judge(signal, patience);
  return truth == Truth::unknown ? signal : never.inverted_if(truth == Truth::yes);
}

bool Assumptions::set(Slot fact, bool holds) {
  if (fact >= facts_.size()) return true;
  const Truth truth = holds ? Truth::yes : Truth::no;
  if (facts_[fact] != Truth::unknown) return facts_[fact] == truth;
  facts_[fact] = truth;
  trail_.push_back(fact);
  ++version_;
  for (Slot other = values_[fact].first; holds && other < values_[fact].end; ++other) {
    if (other != fact && !set(other, false)) return false;
  }
  return true;
}

bool Assumptions::imply(Signal signal, int& patience) {
  const Node node = signal.node();
  const Gate gate = circuit_.gate(node);
  if (gate == Gate::constant) return signal == always;
  if (gate == Gate::input) return set(circuit_.slot(node), !signal.inverted());
  if (gate == Gate::parity || --patience < 0) return true;
  ++work_;
  const std::span<const Signal> fanins = circuit_.fanins(node);
  if (!signal.inverted())
    return std::ranges::all_of(fanins, [&](Signal fanin) { return imply(fanin, patience); });
  // Some fanin must fail, which tells something only if the others hold. A recall has just one.
  std::optional<Signal> open;
  for (const Signal fanin : fanins) {
    const Signal settled = settle(fanin);
    if (settled == always) continue;
    if (settled == never || open) return true;
    open = fanin;
  }
  return open && imply(!*open, patience);
}

Assumptions::Truth Assumptions::judge(Signal signal, int& patience) {
  const Node node = signal.node();
  Truth truth = Truth::no;
  if (circuit_.gate(node) == Gate::input) {
    truth = circuit_.slot(node) < facts_.size() ? facts_[circuit_.slot(node)] : Truth::unknown;
  } else if (!signal.is_constant()) {
    truth = judge_gate(node, patience);
  }
  if (truth == Truth::unknown || !signal.inverted()) return truth;
  return truth == Truth::yes ? Truth::no : Truth::yes;
}

Assumptions::Truth Assumptions::judge_gate(Node node, int& patience) {
  if (verdicts_.size() <= node) verdicts_.resize(2 * circuit_.size());
  if (verdicts_[node].version == version_) return verdicts_[node].truth;
  if (circuit_.gate(node) == Gate::parity || --patience < 0) return Truth::unknown;
  ++work_;
  // A loop that comes back here finds this.
  verdicts_[node] = {version_, Truth::unknown};
  Truth truth = Truth::yes;
  for (const Signal fanin : circuit_.fanins(node)) {
    const Truth of_fanin = judge(fanin, patience);
    if (of_fanin != Truth::yes) truth = of_fanin;
    if (truth == Truth::no) break;
  }
  return verdicts_[node].truth = truth;
}

}  // namespace ludex::circuit
