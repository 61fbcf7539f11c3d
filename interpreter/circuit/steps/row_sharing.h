#pragma once

#include <vector>

#include "interpreter/circuit/passes/exclusions.h"
#include "interpreter/circuit/steps/move_table.h"

namespace ludex::circuit {

// For each signal, some fluents that must hold if it does and that are suspected to exclude others. Sorted.
std::vector<std::vector<Slot>> find_guards(const Circuit& circuit, const Signals& signals, Slot fluents,
                                           Exclusions& exclusions);

// Lets rows that are never both in use share a row of the selector: those of different drawers with the same
// `kind`, and those that need different members of an exclusive set, such as the rook and the queen on one
// square. `guards` has one list for each entry, and `kinds` a number for each row.
void share_rows(MoveTable& table, const std::vector<std::vector<Slot>>& guards,
                const std::vector<std::uint32_t>& kinds, Exclusions* exclusions);

}  // namespace ludex::circuit
