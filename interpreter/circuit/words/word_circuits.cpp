#include "interpreter/circuit/words/word_circuits.h"

#include <fmt/format.h>

#include <map>

#include "interpreter/circuit/words/control.h"
#include "interpreter/circuit/words/ending_hint.h"
#include "interpreter/circuit/words/fold.h"
#include "interpreter/circuit/words/multiplexers.h"

namespace ludex::circuit {
namespace {

WordInputs state_inputs(const GroundGame& game, const GameTraits& traits) {
  WordInputs inputs{{}, Signals(game.fluents.size(), WordInputs::unknown), {}, game.input_slots};
  for (const Term fluent : game.fluents) inputs.fluent_bits.push_back(traits.vocabulary->facts()[fluent]);
  return inputs;
}

WordProgram words_for(const GroundGame& game, const WordOutputs& outputs, const WordInputs& inputs,
                      const Optimiser& optimiser) {
  const auto folded = [&](GateForm form) {
    return fold_into_words(WordNetlist(game.circuit, outputs, inputs, form, optimiser.meter), inputs,
                           optimiser.meter);
  };
  constexpr std::size_t cheap_enough = 250;
  WordProgram program = folded(GateForm::flat);
  // Factoring takes long on a large circuit, and saves at most about half.
  constexpr std::size_t hopeless = 60'000;
  if (program.cost() > cheap_enough && program.cost() < hopeless) {
    WordProgram other = folded(GateForm::factored);
    if (other.cost() < program.cost()) program = std::move(other);
  }
  optimiser.report(Pass::words, program.cost(), "instructions", [&] { return program.listing(); });
  return program;
}

std::vector<CaseWords::Condition> conditions_of(const ControlCase& control, const WordInputs& inputs) {
  std::map<std::uint32_t, CaseWords::Condition> by_word;
  for (const auto& [slot, holds] : control) {
    const std::uint32_t bit = inputs.fluent_bits[slot];
    CaseWords::Condition& condition = by_word[bit / 64];
    condition.word = bit / 64;
    condition.mask |= Word{1} << bit % 64;
    if (holds) condition.value |= Word{1} << bit % 64;
  }
  std::vector<CaseWords::Condition> conditions;
  conditions.reserve(by_word.size());
  for (const auto& [word, condition] : by_word) conditions.push_back(condition);
  return conditions;
}

CaseWords build_case(GroundGame& game, const ControlCase& control, const GameTraits& traits,
                     const Optimiser& optimiser) {
  WordInputs inputs = state_inputs(game, traits);
  for (const auto& [slot, holds] : control) inputs.known_fluents[slot] = holds ? always : never;
  const auto part = [&](std::string_view name) {
    return optimiser.of_part(fmt::format("{} {}", name, optimiser.part));
  };
  CaseWords words;
  words.conditions = conditions_of(control, inputs);
  WordOutputs choices{{{game.terminal}}, {}};
  words.terminal = words_for(game, choices, inputs, part("terminal"));
  const Signal hint = ending_hint(game, control, optimiser.meter);
  words.only_hints = hint != game.terminal;
  choices.results = {{hint}};
  for (const GroundRole& role : game.roles) {
    choices.lists.push_back(role.legal.signals);
    for (const Number& weight : role.weights) choices.results.push_back(weight.bits);
  }
  words.choices = words_for(game, choices, inputs, part("choices"));

  for (Role role = 0; role < game.roles.size(); ++role) {
    WordInputs::OfRole& moves = inputs.roles.emplace_back();
    moves = {game.roles[role].first_move_slot, std::vector<bool>(game.roles[role].legal.terms.size())};
    const ScatteredList& legal = words.choices.lists[role];
    for (const ScatteredList::Part& listed : legal.parts) {
      for (Word bits = listed.mask; bits != 0; bits &= bits - 1)
        moves.possible[legal.places[listed.first_place + std::countr_zero(bits)]] = true;
    }
  }
  WordOutputs advance{std::vector(traits.vocabulary->words_per_state(), Signals(64)), {game.faults.signals}};
  for (Slot slot = 0; slot < game.fluents.size(); ++slot)
    advance.results[inputs.fluent_bits[slot] / 64][inputs.fluent_bits[slot] % 64] = game.next[slot];
  words.advance = words_for(game, advance, inputs, part("advance"));
  return words;
}

}  // namespace

GameWords build_game_words(const GroundGame& ground, const GameTraits& traits, std::size_t most_cost,
                           const Optimiser& optimiser) {
  GroundGame game = with_shared_multiplexers(ground, optimiser.meter);
  GameWords words;
  for (const ControlCase& control : control_cases(game, traits)) {
    const CaseWords& built = words.cases.emplace_back(
        build_case(game, control, traits, optimiser.of_part(fmt::format("case {}", words.cases.size()))));
    if (built.choices.cost() + built.advance.cost() > most_cost)
      throw LimitError("the circuit does not fold into words");
  }
  WordOutputs endings;
  for (const GroundRole& role : game.roles) {
    endings.lists.push_back(role.goals.signals);
    endings.results.push_back({role.scores.given});
    endings.results.push_back(role.scores.bits);
  }
  words.goals = words_for(game, endings, state_inputs(game, traits), optimiser.of_part("goal words"));
  return words;
}

WordProgram build_heuristic_words(const GroundGame& game, const GameTraits& traits,
                                  const Optimiser& optimiser) {
  WordOutputs values;
  for (const GroundRole& role : game.roles) values.results.push_back(role.heuristics.bits);
  return words_for(game, values, state_inputs(game, traits), optimiser.of_part("heuristic words"));
}

}  // namespace ludex::circuit
