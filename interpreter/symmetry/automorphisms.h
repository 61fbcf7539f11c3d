#pragma once

#include "interpreter/symmetry/rule_graph.h"

namespace ludex::symmetry {

// The image of each fact, move and role.
using Permutation = std::vector<Vertex>;

// Generators of the graph's automorphisms, by individualisation and refinement (McKay, 1981). Hashes guide
// the search, but each result is checked arc by arc. When the meter runs out it returns those that it has.
std::vector<Permutation> find_generators(const RuleGraph& graph, WorkMeter& meter);

// All that the generators make, sorted, so the identity is first. It leaves out any generator that would make
// more than `most`.
std::vector<Permutation> group_of(const std::vector<Permutation>& generators, std::size_t points,
                                  std::size_t most);

}  // namespace ludex::symmetry
