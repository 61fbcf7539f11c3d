#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace ludex::scene {

using Links = std::vector<std::pair<std::size_t, std::size_t>>;
using Points = std::vector<std::array<double, 2>>;

inline constexpr std::size_t most_cells_to_lay_out = 600;

// Places the cells so that their distances are near those along the links, with the first at the top. It is
// stress majorisation (Gansner, Koren and North, 2004), a cell at a time.
Points lay_out(std::size_t cells, const Links& links);

// Scales them so that a link is 1 long on average.
void normalise(Points& points, const Links& links);

}  // namespace ludex::scene
