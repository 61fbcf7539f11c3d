#pragma once

#include "search/belief/replayer.h"

// The steps in which a hidden move was made are the sites of revisions. These functions give each some odds.
namespace ludex::belief {

// Steps, counted from 1.
using Sites = std::span<const std::size_t>;

// High where some move made is one of the least mentioned, since the others are likely to be pinned down.
std::vector<double> loose_sites(const Path& path, Sites sites, Hints& all_seen);
// High where no later move seems to have used what was drawn. Each open move of another player spends the
// oldest hidden move that has one of its arguments, so where cards come in copies, the latest are left.
std::vector<double> unspent_sites(const Path& path, Sites sites, const Stepper& stepper);
// High where a move that the hints mention could have been made; less so if the one made is spent.
std::vector<double> sites_that_could_make(const Path& path, Sites sites, Hints& hints,
                                          const Stepper& stepper);
// High where the hints mention the move that was made.
std::vector<double> sites_that_made(const Path& path, Sites sites, Hints& hints);

// What chance drew at each site, such as the card in a move that deals one, or else no_term.
std::vector<Term> things_drawn(const Path& path, Sites sites, const Game& game);

}  // namespace ludex::belief
