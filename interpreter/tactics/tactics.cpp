#include "interpreter/tactics/tactics.h"

#include <set>

#include "interpreter/circuit/words/fold.h"
#include "interpreter/native/compiled_rules.h"
#include "interpreter/tactics/threat_circuit.h"

namespace ludex {
namespace {

class CaseBuilder {
 public:
  CaseBuilder(const Game& game, std::span<const tactics::WinningSets> wins, WorkMeter& meter)
      : rules_(*game.circuit()),
        ground_(rules_.ground_game()),
        state_bits_(game.traits().vocabulary->facts().terms().size()),
        meter_(meter) {
    inputs_.known_fluents.assign(ground_.fluents.size(), circuit::WordInputs::unknown);
    inputs_.slots = ground_.input_slots;
    for (const Term fluent : ground_.fluents)
      inputs_.fluent_bits.push_back(game.traits().vocabulary->facts()[fluent]);
    for (const native::WordRules::Case& own : rules_.words()->cases) {
      facts_.push_back(facts_under(own.conditions));
      std::vector<tactics::ThreatSignals>& threats = threats_.emplace_back(wins.size());
      for (Role role = 0; role < wins.size(); ++role) {
        if (!wins[role].sets.empty())
          threats[role] = tactics::threat_signals(ground_, role, wins[role], facts_.back(), circuit_, meter);
      }
    }
  }

  std::vector<Tactics::Case> run() {
    std::vector<Tactics::Case> cases;
    while (cases.size() < facts_.size()) cases.push_back(build(cases.size()));
    return cases;
  }

 private:
  circuit::Signals facts_under(std::span<const circuit::CaseWords::Condition> conditions) {
    circuit::Signals facts;
    for (const std::uint32_t bit : inputs_.fluent_bits) {
      facts.push_back(circuit_.input(static_cast<circuit::Slot>(facts.size())));
      for (const auto& [word, mask, value] : conditions) {
        if (word == bit / 64 && (mask >> bit % 64) % 2 != 0)
          facts.back() = circuit::never.inverted_if((value >> bit % 64) % 2 != 0);
      }
    }
    return facts;
  }

  // A role that waits is given the threats that it would have on its turn.
  [[nodiscard]] const tactics::ThreatSignals& threats_of(Role role, std::size_t index) const {
    const auto has_some = [&](const auto& threats) { return !threats[role].ripe.empty(); };
    const auto first = std::ranges::find_if(threats_, has_some);
    return (has_some(threats_[index]) || first == threats_.end() ? threats_[index] : *first)[role];
  }

  [[nodiscard]] std::set<circuit::Signal> factors_in(circuit::Signal product) const {
    std::set<circuit::Signal> factors;
    for (circuit::Signals waiting = {product}; !waiting.empty();) {
      const circuit::Signal factor = waiting.back();
      waiting.pop_back();
      if (factors.insert(factor).second && !factor.inverted() &&
          circuit_.gate(factor.node()) == circuit::Gate::conjunction)
        std::ranges::copy(circuit_.fanins(factor.node()), std::back_inserter(waiting));
    }
    return factors;
  }

  // Where the end rules out all but one move of each role, "no other move is legal" is the cheaper test.
  std::optional<circuit::Signal> sign_of_the_end(circuit::Signal terminal,
                                                 std::span<const circuit::Signals> legal) {
    const std::set<circuit::Signal> at_the_end = factors_in(terminal);
    circuit::Signals ruled_out;
    for (const circuit::Signals& moves : legal) {
      std::size_t others = 0;
      for (const circuit::Signal move : moves) {
        const std::set<circuit::Signal> needs = factors_in(move);
        meter_.spend(needs.size());
        if (std::ranges::any_of(needs, [&](circuit::Signal need) { return at_the_end.contains(!need); })) {
          ruled_out.push_back(move);
        } else if (move != circuit::never && ++others > 1) {
          return std::nullopt;
        }
      }
    }
    if (ruled_out.empty()) return std::nullopt;
    return !circuit_.any(std::move(ruled_out));
  }

  void add_steps(std::size_t index, std::span<const circuit::Signals> legal, Tactics::Case& built) {
    constexpr std::size_t short_enough = 300;
    const std::size_t cost = rules_.words()->cases[index].advance.cost;
    const auto may_choose = [](const circuit::Signals& moves) {
      return std::ranges::count(moves, circuit::never) + 1 < std::ssize(moves);
    };
    if (cost <= short_enough || std::ranges::count_if(legal, may_choose) != 1) return;
    built.stepper = static_cast<Role>(std::ranges::find_if(legal, may_choose) - legal.begin());

    circuit::Netlist step;
    circuit::WordInputs inputs = inputs_;
    inputs.slots = 0;
    circuit::Signals given;
    for (const circuit::Signal fact : facts_[index]) {
      const circuit::Signal input = step.circuit.input(inputs.slots++);
      given.push_back(fact.is_constant() ? fact : input);
    }
    for (Role role = 0; role < legal.size(); ++role) {
      for (const circuit::Signal move : legal[role])
        given.push_back(role == built.stepper ? step.circuit.input(inputs.slots++)
                                              : circuit::never.inverted_if(move != circuit::never));
    }
    meter_.spend(ground_.circuit.size());
    circuit::Rewriter rewriter(ground_.circuit, step.circuit,
                               [&](circuit::Slot slot) { return given[slot]; });
    const circuit::Signals next = rewriter.copy(ground_.next);
    step.outputs.resize(state_bits_);
    for (circuit::Slot slot = 0; slot < next.size(); ++slot)
      step.outputs[inputs.fluent_bits[slot]] = next[slot];
    step.outputs.push_back(step.circuit.any(rewriter.copy(ground_.faults.signals)));
    built.steps =
        std::make_unique<tactics::MoveCode>(std::move(step), std::move(inputs), cost / 2, rules_.backend());
  }

  Tactics::Case build(std::size_t index) {
    meter_.spend(ground_.circuit.size());
    circuit::Rewriter rewriter(ground_.circuit, circuit_,
                               [&](circuit::Slot slot) { return facts_[index][slot]; });
    circuit::WordOutputs outputs{{rewriter.copy({&ground_.terminal, 1})}, {}};
    for (const circuit::GroundRole& role : ground_.roles)
      outputs.lists.push_back(rewriter.copy(role.legal.signals));
    circuit::Signal& terminal = outputs.results[0][0];
    terminal = sign_of_the_end(terminal, outputs.lists).value_or(terminal);
    std::vector<bool> can_win;
    for (Role role = 0; role < threats_[index].size(); ++role) {
      can_win.push_back(!threats_[index][role].ripe.empty());
      outputs.lists.push_back(threats_of(role, index).ripe);
    }
    for (Role role = 0; role < threats_[index].size(); ++role)
      outputs.lists.push_back(threats_of(role, index).open);

    const auto folded = [&](circuit::GateForm form) {
      return fold_into_words(circuit::WordNetlist(circuit_, outputs, inputs_, form, meter_), inputs_, meter_);
    };
    circuit::WordProgram program =
        std::min(folded(circuit::GateForm::flat), folded(circuit::GateForm::factored),
                 [](const auto& a, const auto& b) { return a.cost() < b.cost(); });
    // Beyond this it is quicker to make the moves and see.
    constexpr std::size_t most_steps = 4;
    constexpr std::size_t around_a_step = 100;
    if (program.cost() > most_steps * (rules_.words()->step_cost + around_a_step))
      throw LimitError("the threats do not fold into words");
    std::size_t move_words = 0;
    for (Role role = 0; role < ground_.roles.size(); ++role) move_words += program.lists[role].parts.size();
    if (move_words > Tactics::most_move_words) throw LimitError("the moves take too many words");
    Tactics::Case built{rules_.words()->cases[index].conditions,
                        {std::move(program), rules_.backend()},

                        std::move(can_win)};
    add_steps(index, std::span(outputs.lists).first(ground_.roles.size()), built);
    return built;
  }

  const native::CompiledRules& rules_;
  const circuit::GroundGame& ground_;
  std::size_t state_bits_;
  WorkMeter& meter_;
  circuit::WordInputs inputs_;
  circuit::Circuit circuit_;
  // For each case:
  std::vector<circuit::Signals> facts_;
  std::vector<std::vector<tactics::ThreatSignals>> threats_;
};

}  // namespace

Tactics::Tactics(const Game& game) {
  constexpr std::uint64_t allowance = 2'500'000;
  if (game.circuit() == nullptr || game.circuit()->words() == nullptr) return;
  for (const bool with_threats : {true, false}) {
    try {
      WorkMeter meter(allowance, "");
      std::vector<tactics::WinningSets> sets;
      if (with_threats) sets = tactics::find_winning_sets(game, game.circuit()->ground_game(), meter);
      if (std::ranges::all_of(sets, [](const auto& own) { return own.sets.empty(); })) sets.clear();
      cases = CaseBuilder(game, sets, meter).run();
      for (const tactics::WinningSets& own : sets) wins.push_back({true, {}, own.goals, {}});
      return;
    } catch (const LimitError&) {
      continue;
    }
  }
}

}  // namespace ludex
