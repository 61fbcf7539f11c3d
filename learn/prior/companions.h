#pragma once

#include <string>

#include "search/prior/prior.h"

namespace ludex::learn {

// Each text is an item's name, with a count if there is more than one, as in a line of a list. Throws
// InputError.
prior::Counts items_named(const std::vector<std::string>& texts, const GameTraits& game);

struct Companion {
  std::size_t item = 0;
  double probability = 0;  // that the list has more of it than were seen
  double count = 0;        // the mean of those further copies
};

// What else a list holds of which `seen` is a random sample, the likeliest first. It draws lists as a belief
// would. Throws InputError if it finds none that the rules allow.
std::vector<Companion> companions_of(const prior::Counts& seen, prior::ListSampler& sampler, Random& random);

}  // namespace ludex::learn
