#include "interpreter/circuit/steps/rollout_policy.h"

namespace ludex::circuit {
namespace {

// Keeps the candidates that are wanted, unless none is. Returns whether one is.
Signal prefer(Circuit& circuit, Signals& candidates, const Signals& wanted) {
  Signals both;
  for (std::size_t move = 0; move < candidates.size(); ++move)
    both.push_back(circuit.both(candidates[move], wanted[move]));
  const Signal any = circuit.any(both);
  for (std::size_t move = 0; move < candidates.size(); ++move)
    candidates[move] = circuit.either(both[move], circuit.both(candidates[move], !any));
  return any;
}

// Returns where each weight is positive, and makes the rest 1.
Signals lift_zeros(Circuit& circuit, std::vector<Number>& weights) {
  Signals positive;
  for (Number& weight : weights) {
    positive.push_back(circuit.any(weight.bits));
    if (weight.largest <= 1) weight = Number::constant_if(always, 1);
    weight.bits[0] = circuit.either(weight.bits[0], !positive.back());
  }
  return positive;
}

// Whether the step ends the game with goal 100 for the role, from the state and the moves.
Netlist victory_after_a_step(const GroundGame& game, Role role, const Optimiser& optimiser) {
  const Outcomes& goals = game.roles[role].goals;
  const auto best = std::ranges::find(goals.terms, integer_term(100));
  Netlist netlist;
  const Signals next = Rewriter(game.circuit, netlist.circuit).copy(game.next);
  const Signal wins = best == goals.terms.end() ? never : goals.signals[best - goals.terms.begin()];
  const Signals parts = Rewriter(game.circuit, netlist.circuit, [&](Slot slot) {
                          return next[slot];
                        }).copy(std::array{game.terminal, wins});
  netlist.outputs = {netlist.circuit.all(parts)};
  optimiser.simplify(netlist, game.move_slots());
  optimiser.share(netlist);
  return netlist;
}

// For each move, whether it wins if the other roles have only one move each, which they then make.
Signals winning_moves(Circuit& circuit, const GroundGame& game, Role role, const Optimiser& optimiser) {
  const Netlist victory = victory_after_a_step(game, role, optimiser.of_part("victory"));
  const GroundRole& mover = game.roles[role];
  optimiser.meter.spend(mover.legal.signals.size() * victory.circuit.wires());

  Signals inputs;
  for (Slot slot = 0; slot < game.fluents.size(); ++slot) inputs.push_back(circuit.input(slot));
  for (const GroundRole& other : game.roles) {
    for (const Signal legal : other.legal.signals) inputs.push_back(&other == &mover ? never : legal);
  }
  Signals wins;
  for (Slot slot = mover.first_move_slot; wins.size() < mover.legal.signals.size(); ++slot) {
    const auto with_the_move = [&](Slot input) { return input == slot ? always : inputs[input]; };
    wins.push_back(Rewriter(victory.circuit, circuit, with_the_move).copy(victory.outputs).front());
  }
  return wins;
}

void take_wins(Circuit& circuit, const GroundGame& game, Role role, std::vector<Options>& roles,
               const Optimiser& optimiser) {
  Signal alone = always;
  for (Role other = 0; other < roles.size(); ++other) {
    if (other != role) alone = circuit.both(alone, !roles[other].has_choice);
  }
  Signals wins = winning_moves(circuit, game, role, optimiser);
  for (Signal& win : wins) win = circuit.both(win, alone);
  prefer(circuit, roles[role].candidates, wins);
}

void follow_advice(Circuit& circuit, const GroundRole& role, Options& options) {
  if (!role.replies.empty()) options.replied = prefer(circuit, options.candidates, role.replies);
  if (role.preferences.empty()) return;
  options.odds = role.preferences;
  Signals positive = lift_zeros(circuit, options.odds);
  for (Signal& wanted : positive) wanted = circuit.either(wanted, options.replied);
  prefer(circuit, options.candidates, positive);
}

Options as_the_rules_give(Circuit& circuit, const GroundRole& role) {
  const Signals& legal = role.legal.signals;
  Options options{legal, legal, role.weights, never, several(circuit, legal)};
  options.odds.resize(legal.size(), Number::constant_if(always, 1));
  const Signals positive = lift_zeros(circuit, options.odds);
  for (std::size_t move = 0; move < legal.size(); ++move)
    options.candidates[move] = circuit.both(legal[move], positive[move]);
  return options;
}

}  // namespace

std::vector<Slot> Options::possible_moves() const {
  std::vector<Slot> possible;
  for (Slot move = 0; move < legal.size(); ++move) {
    if (legal[move] != never) possible.push_back(move);
  }
  return possible;
}

std::vector<Options> find_options(Circuit& circuit, const GroundGame& game, const GameTraits& traits,
                                  const RolloutPolicy& policy, const Optimiser& optimiser) {
  std::vector<Options> roles;
  roles.reserve(game.roles.size());
  for (const GroundRole& role : game.roles) roles.push_back(as_the_rules_give(circuit, role));
  for (Role role = 0; role < roles.size(); ++role) {
    if (traits.chance == role) continue;
    if (policy.decisive) take_wins(circuit, game, role, roles, optimiser);
    if (policy.advice) follow_advice(circuit, game.roles[role], roles[role]);
  }
  return roles;
}

}  // namespace ludex::circuit
