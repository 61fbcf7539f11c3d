#pragma once

#include <span>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::symmetry {

using Vertex = std::uint32_t;

// A coloured graph whose automorphisms are symmetries of a game. The vertices are the facts, by their bits,
// then each role's moves, then the roles, then the other anchors, and then the gates. An anchor may lead to
// any vertex, as a fact does to its next value. A gate leads only to lower ones, so the anchors' images
// settle those of the gates.
struct RuleGraph {
  struct Arc {
    std::uint64_t label = 0;
    Vertex target = 0;

    friend auto operator<=>(const Arc&, const Arc&) = default;
  };

  [[nodiscard]] std::size_t size() const { return colours.size(); }
  [[nodiscard]] std::span<const Arc> arcs_of(Vertex vertex) const {
    return {arcs.data() + first_arcs[vertex], arcs.data() + first_arcs[vertex + 1]};
  }

  Vertex points = 0;  // the facts, moves and roles
  Vertex anchors = 0;
  std::vector<std::uint32_t> colours;
  std::vector<std::size_t> first_arcs = {0};
  std::vector<Arc> arcs;  // each vertex's are sorted
};

// Only the `swappable` roles may take each other's places.
RuleGraph rule_graph_of(const circuit::GroundGame& game, const Vocabulary& vocabulary,
                        std::span<const Role> swappable, WorkMeter& meter);

}  // namespace ludex::symmetry
