#pragma once

#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include "interpreter/cache/term_archives.h"
#include "interpreter/ground/rule_costs.h"
#include "interpreter/native/rule_code.h"

// How the parts of a compiled game are stored. Only the build that wrote them reads them.

// NOLINTBEGIN(bugprone-macro-parentheses)
// The binding fails to compile when the type gains a member.
#define LUDEX_STORE_MEMBERS(Type, ...)            \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                  \
    archive(__VA_ARGS__);                         \
  }

// For a type with no term and no pointer in it. A list of them is copied at once.
#define LUDEX_STORE_BYTES(Type)                                                           \
  static_assert(std::is_trivially_copyable_v<Type>);                                      \
  template <class Archive>                                                                \
  void serialize(Archive& archive, Type& value) {                                         \
    archive(cereal::binary_data(&value, sizeof value));                                   \
  }                                                                                       \
  inline void save(cereal::BinaryOutputArchive& archive, const std::vector<Type>& list) { \
    archive(list.size(), cereal::binary_data(list.data(), list.size() * sizeof(Type)));   \
  }                                                                                       \
  inline void load(cereal::BinaryInputArchive& archive, std::vector<Type>& list) {        \
    std::size_t count = 0;                                                                \
    archive(count);                                                                       \
    list.resize(count);                                                                   \
    archive(cereal::binary_data(list.data(), count * sizeof(Type)));                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace ludex::circuit {

LUDEX_STORE_BYTES(Signal)
LUDEX_STORE_BYTES(Circuit::Entry)
LUDEX_STORE_MEMBERS(WeightedSum, terms, bits, first_gate)
LUDEX_STORE_MEMBERS(Netlist, circuit, outputs)
LUDEX_STORE_MEMBERS(KernelCircuit, netlist, destinations, name)
LUDEX_STORE_MEMBERS(Number, bits, largest)

LUDEX_STORE_MEMBERS(Outcomes, terms, signals)
LUDEX_STORE_MEMBERS(PointBits, bits, lowest, given)
LUDEX_STORE_MEMBERS(GroundRole, legal, first_move_slot, weights, goals, scores, percepts, heuristics, replies,
                    preferences)
LUDEX_STORE_MEMBERS(GroundGame, circuit, fluents, next, terminal, roles, faults, input_slots)
LUDEX_STORE_MEMBERS(Phase, known, unchanged)

LUDEX_STORE_BYTES(SlotRange)
LUDEX_STORE_BYTES(NumberSlots)
LUDEX_STORE_MEMBERS(TermSlots, terms, first)
LUDEX_STORE_MEMBERS(QueryLayout::OfRole, moves, legal, weights, goals, score, has_score, percepts)
LUDEX_STORE_MEMBERS(QueryLayout, input_slots, terminal, faults, roles, slots)

LUDEX_STORE_BYTES(MoveTable::Drawer)
LUDEX_STORE_BYTES(MoveTable::Row)
LUDEX_STORE_BYTES(MoveTable::Entry)
LUDEX_STORE_MEMBERS(MoveTable, drawers, rows, shared_rows, columns, entries)
LUDEX_STORE_MEMBERS(Alarm, slot, message)
LUDEX_STORE_BYTES(PlayoutLayout::PolicyRole)
LUDEX_STORE_MEMBERS(PlayoutLayout::Step, random, operations, possible_moves, tables)
LUDEX_STORE_MEMBERS(PlayoutLayout, steps, carried, first_kept, active, turned_cold, any_alarm, step_alarms,
                    score_alarms, goals, goal_parts, scores, score_operations, steered, coins, slots)

LUDEX_STORE_BYTES(WordPlace)
LUDEX_STORE_BYTES(WordOperand)
LUDEX_STORE_BYTES(ScatteredList::Part)
LUDEX_STORE_BYTES(CaseWords::Condition)
LUDEX_STORE_MEMBERS(WordOperation, kind, target, operands, kept)
LUDEX_STORE_MEMBERS(ScatteredList, parts, places, is_in_order)
LUDEX_STORE_MEMBERS(MoveRows, first_word, words)
LUDEX_STORE_MEMBERS(WordProgram, operations, frame_words, lists, rows)
LUDEX_STORE_MEMBERS(CaseWords, conditions, terminal, choices, advance, only_hints)
LUDEX_STORE_MEMBERS(GameWords, cases, goals)

}  // namespace ludex::circuit

namespace ludex::native {

LUDEX_STORE_BYTES(Instruction)
LUDEX_STORE_MEMBERS(VectorProgram, instructions, scratch_slots, short_addresses)
LUDEX_STORE_MEMBERS(QueryPrograms, layout, choices, goals, percepts, advance, step_operations)
LUDEX_STORE_MEMBERS(PlayoutCode, layout, options, steps, enter, score, option_circuits, step_circuits)
LUDEX_STORE_MEMBERS(HeuristicCode, values, operations, slots, kernel, words)
LUDEX_STORE_MEMBERS(RuleCode, game, phases, queries, plain_playouts, work)

}  // namespace ludex::native

namespace ludex::relational {

LUDEX_STORE_BYTES(CostlySentence)
LUDEX_STORE_MEMBERS(CircuitRefusal, cause, costliest)

}  // namespace ludex::relational
