#pragma once

#include <optional>
#include <span>

#include "arena/view/advised_board.h"

namespace ludex::view {

// All of a scene but its tables of facts. `drawn` gets the known facts that the advice put on the board by
// name.
Scene build_scene(Advice& advice, std::span<const Term> known_facts, std::optional<Role> viewer,
                  std::span<const Move> legal_moves, LayoutCache& layouts, std::vector<Term>& drawn);

}  // namespace ludex::view
