#include "interpreter/circuit/words/control.h"

#include <utility>

namespace ludex::circuit {
namespace {

using FluentFamily = std::vector<Slot>;

// Those with one name, if they are few and the game starts with one of them or could only have one.
std::vector<FluentFamily> small_families(const GroundGame& game, const GameTraits& traits, std::size_t most) {
  const TermStore& terms = *traits.terms;
  const std::vector<Term> start = traits.initial_state.facts();
  std::vector<Slot> slots(game.fluents.size());
  std::iota(slots.begin(), slots.end(), 0);
  std::vector<FluentFamily> families;
  for (auto first = slots.begin(); first != slots.end();) {
    const auto last = std::find_if(first, slots.end(), [&](Slot slot) {
      return terms.functor(game.fluents[slot]) != terms.functor(game.fluents[*first]);
    });
    const auto holds = [&](Slot slot) { return std::ranges::binary_search(start, game.fluents[slot]); };
    const auto size = static_cast<std::size_t>(last - first);
    if (size == 1 || (size <= most && std::count_if(first, last, holds) == 1))
      families.emplace_back(first, last);
    first = last;
  }
  std::ranges::stable_sort(families, {}, &FluentFamily::size);
  return families;
}

// For up to 64 families, one in each bit: the moves that are sure to be illegal when no fact of it holds.
std::vector<std::size_t> moves_that_need(std::span<const FluentFamily> families, const GroundGame& game) {
  const Circuit& circuit = game.circuit;
  std::vector<Word> absent(game.input_slots);
  for (std::size_t family = 0; family < families.size(); ++family) {
    for (const Slot slot : families[family]) absent[slot] = Word{1} << family;
  }
  std::vector<Word> fails(2 * circuit.size());  // by Signal::code
  fails[never.code()] = ~Word{0};
  for (Node node = 1; node < circuit.size(); ++node) {
    Word& is_false = fails[Signal(node, false).code()];
    if (circuit.gate(node) == Gate::input) is_false = absent[circuit.slot(node)];
    if (circuit.gate(node) != Gate::conjunction) continue;
    Word& is_true = fails[Signal(node, true).code()] = ~Word{0};
    for (const Signal fanin : circuit.fanins(node)) {
      is_false |= fails[fanin.code()];
      is_true &= fails[(!fanin).code()];
    }
  }
  std::vector<std::size_t> counts(families.size());
  for (const GroundRole& role : game.roles) {
    for (const Signal legal : role.legal.signals) {
      for (Word rest = fails[legal.code()]; rest != 0 && legal != never; rest &= rest - 1)
        ++counts[std::countr_zero(rest)];
    }
  }
  return counts;
}

ControlCase case_of(const FluentFamily& family, std::optional<Slot> held) {
  ControlCase control;
  for (const Slot slot : family) control.emplace_back(slot, slot == held);
  return control;
}

bool is_for_ever(Slot slot, const GroundGame& game, const GameTraits& traits) {
  const Signal next = game.next[slot];
  const bool stays = next == always || (!next.inverted() && game.circuit.gate(next.node()) == Gate::input &&
                                        game.circuit.slot(next.node()) == slot);
  return stays && std::ranges::binary_search(traits.initial_state.facts(), game.fluents[slot]);
}

}  // namespace

std::vector<ControlCase> control_cases(const GroundGame& game, const GameTraits& traits) {
  constexpr std::size_t most_cases = 12;
  std::vector<FluentFamily> families = small_families(game, traits, most_cases);
  std::size_t moves = 0;
  for (const GroundRole& role : game.roles)
    moves +=
        role.legal.signals.size() - static_cast<std::size_t>(std::ranges::count(role.legal.signals, never));
  families.resize(std::min<std::size_t>(families.size(), 64));
  const std::vector<std::size_t> needing = moves_that_need(families, game);

  std::vector<ControlCase> cases(1);
  for (std::size_t index = 0; index < families.size(); ++index) {
    const FluentFamily& family = families[index];
    std::vector<ControlCase> own;
    for (const Slot held : family) own.push_back(case_of(family, held));
    // More than a waiting move for each role means that play goes on with none of the family.
    const bool may_be_empty = family.size() == 1 ? !is_for_ever(family[0], game, traits)
                                                 : moves > needing[index] + game.roles.size();
    if (may_be_empty) own.push_back(case_of(family, std::nullopt));
    if (3 * needing[index] < moves || cases.size() * own.size() > most_cases) continue;
    for (const ControlCase& before : std::exchange(cases, {})) {
      for (const ControlCase& part : own) {
        cases.push_back(before);
        cases.back().insert(cases.back().end(), part.begin(), part.end());
      }
    }
  }
  return cases;
}

}  // namespace ludex::circuit
