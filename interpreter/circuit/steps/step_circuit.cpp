#include "interpreter/circuit/steps/step_circuit.h"

#include <algorithm>

#include "interpreter/circuit/steps/drawn_kernel.h"
#include "interpreter/circuit/steps/draws.h"

namespace ludex::circuit {
namespace {

class StepBuilder {
 public:
  StepBuilder(const StepSource& source, std::size_t phase, const Optimiser& optimiser)
      : source_(source),
        game_(source.game),
        layout_(source.layout),
        phase_(phase),
        following_((phase + 1) % source.phases.size()),
        optimiser_(optimiser),
        logic_(source.logic) {}

  StepCircuit build() {
    specialise();
    PlayoutLayout::Step& facts = result_.facts;
    if (source_.policy) {
      facts = source_.plain->steps[phase_];
      if (source_.policy->pauses) {
        build_options();
        read_options();
      }
      set_odds();
    } else {
      Signals after_moves = logic_.next;
      after_moves.push_back(logic_.fault);
      facts.tables = lay_out_draws({game_, *source_.traits.terms, circuit_, logic_.roles, after_moves},
                                   source_.exclusions, optimiser_);
      for (const Options& role : logic_.roles) facts.possible_moves.push_back(role.possible_moves());
    }
    build_step();
    facts.operations = result_.options.operations() + result_.step.operations();
    optimiser_.meter.spend(facts.operations);
    return std::move(result_);
  }

 private:
  void drop_what_is_not_needed() {
    for (Role role = 0; role < logic_.roles.size(); ++role) {
      Options& options = logic_.roles[role];
      for (Slot move = 0; move < options.legal.size(); ++move) {
        if (source_.phases[phase_].known[game_.roles[role].first_move_slot + move].value_or(true)) continue;
        options.legal[move] = options.candidates[move] = never;
        options.odds[move] = {};
      }
      if (!source_.policy || source_.traits.chance != role) options.has_choice = never;
    }
    for (Slot slot = 0; slot < logic_.next.size(); ++slot) {
      if (source_.phases[following_].known[slot]) logic_.next[slot] = never;
    }
    for (std::size_t index = 0; index < logic_.carried.size(); ++index) {
      if (!source_.carried[index].carried_into[following_]) logic_.carried[index] = never;
    }
  }

  // Folds in what the phase knows.
  void specialise() {
    drop_what_is_not_needed();
    const Phase& phase = source_.phases[phase_];
    Rewriter rewriter(source_.circuit, circuit_, phase.inputs_in(circuit_));
    Slot slot = layout_.carried.first;
    for (const CarriedValue& value : source_.carried) {
      if (value.carried_into[phase_]) rewriter.replace(value.node, circuit_.input(slot));
      ++slot;
    }
    optimiser_.meter.spend(source_.circuit.wires() / 4);
    const Places places = logic_.places();
    places.assign(rewriter.copy(places.values()));

    std::vector<OneHotGroup> groups = game_.move_slots();
    for (OneHotGroup& moves : groups)
      std::erase_if(moves, [&](Slot move) { return phase.known[move].has_value(); });
    places.run(circuit_, [&](Netlist& netlist) {
      optimiser_.report(name_of(source_.carried.empty() ? Pass::phases : Pass::carry), netlist);
      optimiser_.simplify(netlist, groups);
    });
  }

  void build_options() {
    KernelCircuit& kernel = result_.options;
    kernel.name = optimiser_.part + " options";
    for (Role role = 0; role < logic_.roles.size(); ++role) {
      const Options& options = logic_.roles[role];
      const PlayoutLayout::PolicyRole& slots = layout_.steered[role];
      for (const Slot move : result_.facts.possible_moves[role]) {
        if (slots.first_legal != slots.first_candidate)
          kernel.write(slots.first_legal + move, options.legal[move]);
        kernel.write(slots.first_candidate + move, options.candidates[move]);
      }
      kernel.write(slots.has_choice, options.has_choice);
      kernel.write(slots.replied, options.replied);
    }
    write_flags(kernel, {});
    kernel.netlist = optimiser_.of_part(kernel.name).extract(circuit_, kernel.netlist.outputs);
  }

  // Takes the candidates from where the host leaves them. The end of the game has been dealt with.
  void read_options() {
    logic_.terminal = never;
    logic_.kept.clear();
    logic_.carried.clear();
    for (Role role = 0; role < logic_.roles.size(); ++role) {
      Options& options = logic_.roles[role];
      const PlayoutLayout::PolicyRole& slots = layout_.steered[role];
      for (const Slot move : result_.facts.possible_moves[role])
        options.candidates[move] = circuit_.input(slots.first_candidate + move);
      if (options.replied != never) options.replied = circuit_.input(slots.replied);
    }
  }

  void set_odds() {
    const Slot odds_bits = source_.policy->odds_bits;
    for (Role role = 0; role < logic_.roles.size(); ++role) {
      Options& options = logic_.roles[role];
      const PlayoutLayout::PolicyRole& slots = layout_.steered[role];
      for (const Slot move : result_.facts.possible_moves[role]) {
        Number& odds = options.odds[move];
        if (odds_bits > 0 && source_.traits.chance != role) {
          odds = {{}, (std::uint64_t{1} << odds_bits) - 1};
          for (Slot bit = 0; bit < odds_bits; ++bit)
            odds.bits.push_back(circuit_.input(slots.first_odds_bit + move * odds_bits + bit));
        } else if (options.replied == always) {
          odds = Number::constant_if(always, 1);
        } else if (options.replied != never && odds.largest > 1) {
          odds = masked(circuit_, !options.replied, odds);
          odds.widen_to(1);
          odds.bits[0] = circuit_.either(odds.bits[0], options.replied);
        }
      }
    }
  }

  void build_step() {
    DrawnKernel drawn(circuit_, game_, logic_.roles, result_.facts, layout_.slots);
    KernelCircuit writes;
    Signals troubles = drawn.stuck();
    troubles.push_back(logic_.fault);
    write_flags(writes, troubles);
    for (Slot slot = 0; slot < logic_.next.size(); ++slot) {
      if (!source_.phases[following_].known[slot]) writes.write(slot, logic_.next[slot]);
    }
    if (source_.policy && source_.policy->notes_moves) note_moves(writes);
    result_.step = std::move(drawn).finish(std::move(writes), result_.facts.random, optimiser_);
  }

  void note_moves(KernelCircuit& kernel) {
    const Signal going = circuit_.both(circuit_.input(layout_.active), !logic_.terminal);
    for (const Role role : source_.traits.players()) {
      for (const Slot move : result_.facts.possible_moves[role]) {
        const Slot played = layout_.steered[role].first_played + move;
        const Signal made = circuit_.both(going, circuit_.input(game_.roles[role].first_move_slot + move));
        kernel.write(played, circuit_.either(circuit_.input(played), made));
      }
    }
  }

  // `troubles` has a signal for each step alarm, or none.
  void write_flags(KernelCircuit& kernel, const Signals& troubles) {
    const Signal active = circuit_.input(layout_.active);
    const Signal going = circuit_.both(active, !logic_.terminal);
    Slot slot = layout_.first_kept;
    for (const Signal kept : logic_.kept) {
      kernel.write(slot, circuit_.choose(active, kept, circuit_.input(slot)));
      ++slot;
    }
    for (Slot index = 0; index < logic_.carried.size(); ++index) {
      if (source_.carried[index].carried_into[following_])
        kernel.write(layout_.carried.first + index, logic_.carried[index]);
    }
    kernel.write(layout_.active, circuit_.both(going, !circuit_.any(troubles)));
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      const Slot alarm = layout_.step_alarms[index].slot;
      kernel.write(alarm, circuit_.either(circuit_.input(alarm), circuit_.both(going, troubles[index])));
    }
  }

  const StepSource& source_;
  const GroundGame& game_;
  const PlayoutLayout& layout_;
  std::size_t phase_;
  std::size_t following_;
  const Optimiser& optimiser_;
  Circuit circuit_;
  StepLogic logic_;  // in circuit_, once specialised
  StepCircuit result_;
};

}  // namespace

StepCircuit build_step_circuit(const StepSource& source, std::size_t phase, const Optimiser& optimiser) {
  return StepBuilder(source, phase, optimiser).build();
}

}  // namespace ludex::circuit
