#pragma once

#include "ui/terminal/drawing/legend.h"

namespace ludex::terminal {

// Everything in the scene but its moves. `roles` are their names.
std::string draw_scene(const scene::Scene& scene, const std::vector<std::string>& roles, Legend& legend,
                       const Style& style);

}  // namespace ludex::terminal
