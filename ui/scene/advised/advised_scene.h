#pragma once

#include <optional>
#include <span>

#include "ui/scene/advised/advised_board.h"

namespace ludex::scene {

// All of a scene but its tables of facts. `drawn` gets the known facts that the advice put on the board by
// name.
Scene build_scene(DisplayAdvice& advice, std::span<const Term> known_facts, std::optional<Role> viewer,
                  std::span<const Move> legal_moves, LayoutCache& layouts, DrawnFacts& drawn);

}  // namespace ludex::scene
