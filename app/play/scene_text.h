#pragma once

#include "app/play/legend.h"

namespace ludex::app::play {

// Everything in the scene but its moves. `roles` are their names.
std::string draw_scene(const view::Scene& scene, const std::vector<std::string>& roles, Legend& legend,
                       const Style& style);

}  // namespace ludex::app::play
