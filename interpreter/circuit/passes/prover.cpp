#include "interpreter/circuit/passes/prover.h"

#include <cadical.hpp>

namespace ludex::circuit {

Prover::Prover(const Circuit& circuit, WorkMeter& meter)
    : circuit_(circuit), meter_(meter), solver_(std::make_unique<CaDiCaL::Solver>()) {
  constexpr std::uint64_t work_of_a_solver = 1000;
  meter_.spend(work_of_a_solver);
  solver_->set("quiet", 1);
  // Its timers cost more than these small proofs.
  solver_->set("profile", 0);
}

Prover::~Prover() = default;

int Prover::literal(Signal signal) {
  const auto [entry, added] = variables_.try_emplace(signal.node(), variable_count_ + 1);
  if (added) {
    ++variable_count_;
    met_.push_back(signal.node());
  }
  return signal.inverted() ? -entry->second : entry->second;
}

void Prover::add_clause(const std::vector<int>& literals) {
  meter_.spend(literals.size());
  for (const int literal : literals) solver_->add(literal);
  solver_->add(0);
}

void Prover::require_any(const Signals& signals) {
  std::vector<int> clause;
  for (const Signal signal : signals) clause.push_back(literal(signal));
  add_clause(clause);
}

// A ladder: each member excludes those before it.
void Prover::add_to_set(std::size_t set, Signal signal, bool supposed) {
  const int member = literal(signal);
  const auto [entry, first] = sets_.try_emplace(set, Set{member, 0});
  Set& known = entry->second;
  if (first) return;
  if (known.supposition == 0) {
    known.supposition = ++variable_count_;
    if (supposed) {
      supposed_.push_back(set);
    } else {
      add_clause({known.supposition});
    }
  }
  const int any_member = ++variable_count_;
  add_clause({-known.supposition, -member, -known.any_member});
  add_clause({-member, any_member});
  add_clause({-known.any_member, any_member});
  known.any_member = any_member;
}

std::optional<Node> Prover::widen() {
  if (taken_in_ == met_.size()) return std::nullopt;
  const Node node = met_[taken_in_++];
  const int output = literal({node, false});
  const std::span<const Signal> fanins = circuit_.fanins(node);
  if (circuit_.gate(node) == Gate::constant) add_clause({-output});
  if (circuit_.gate(node) == Gate::conjunction) {
    std::vector<int> all = {output};
    for (const Signal fanin : fanins) {
      all.push_back(-literal(fanin));
      add_clause({-output, literal(fanin)});
    }
    add_clause(all);
  }
  if (circuit_.gate(node) == Gate::parity) {
    const int a = literal(fanins[0]);
    const int b = literal(fanins[1]);
    for (const int sign : {1, -1}) {
      add_clause({-output, sign * a, sign * b});
      add_clause({output, sign * a, -sign * b});
    }
  }
  return node;
}

std::optional<std::vector<std::size_t>> Prover::prove_impossible() {
  constexpr int most_conflicts = 1000;
  constexpr int unsatisfiable = 20;
  for (const std::size_t set : supposed_) solver_->assume(sets_[set].supposition);
  solver_->limit("conflicts", most_conflicts);
  const int answer = solver_->solve();
  meter_.spend(static_cast<std::uint64_t>(variable_count_) * (answer == 0 ? 100 : 10));
  if (answer != unsatisfiable) return std::nullopt;
  std::vector<std::size_t> relied_on;
  for (const std::size_t set : supposed_) {
    if (solver_->failed(sets_[set].supposition)) relied_on.push_back(set);
  }
  return relied_on;
}

}  // namespace ludex::circuit
