#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/statistics/comparisons.h"

namespace ludex::statistics {

struct Rating {
  // A bound is infinite where the results set none, as for an agent that won every match.
  Estimate elo;
  // Agents that no chain of matches links are in different pools, whose ratings cannot be compared.
  std::size_t pool = 0;
};

// Fits the model of Bradley and Terry (Rank Analysis of Incomplete Block Designs, Biometrika, 1952). Unlike
// theirs it takes any score as that part of a win, and it adds about one imagined draw for each agent so that
// every rating is finite. The intervals come from how whole rounds varied (a sandwich estimate). Zero is
// `anchor`'s rating, or else the mean of the pool's largest group whose members all took points off each
// other, directly or through others. An agent that met nobody has no rating.
std::vector<std::optional<Rating>> fit_ratings(std::size_t agents, std::span<const Comparisons* const> groups,
                                               std::optional<std::size_t> anchor = std::nullopt);

}  // namespace ludex::statistics
