#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ludex {

// From a vertex to one that it depends on.
using Dependency = std::pair<std::uint32_t, std::uint32_t>;

// Numbers the strongly connected components, so that no vertex depends on one with a higher number.
std::vector<std::uint32_t> strong_components(std::size_t vertices, const std::vector<Dependency>& edges);

}  // namespace ludex
