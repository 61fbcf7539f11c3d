#pragma once

#include <optional>
#include <span>

#include "ui/scene/advised/advice.h"
#include "ui/scene/grid/grids.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// Points in rows and columns, between which moves draw lines, as in dots and boxes.
struct EdgeBoard {
  std::array<Axis, 2> axes;
  Family moves;
  Family lines;             // the facts that those moves add, with the same leaves
  std::vector<Grid> boxes;  // their facts name a box by its lowest corner
};

std::optional<EdgeBoard> recognise_edges(const std::vector<Sample>& samples, const std::vector<Grid>& grids,
                                         const TermStore& terms);

// As GuessedBoards::scene.
Scene build_edge_scene(const EdgeBoard& found, const DisplayAdvice& no_advice,
                       std::span<const Term> known_facts, std::span<const Move> legal_moves,
                       DrawnFacts& drawn);

}  // namespace ludex::scene
