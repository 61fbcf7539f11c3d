#pragma once

#include "gdl/source.h"
#include "search/prior/prior.h"

namespace ludex::learn {

// Reads a covariance matrix with the items' names along its top and down its side, in any order. A further
// row may be named mean; without one, each group's total is shared evenly. Throws SourceError.
prior::Moments read_matrix(const gdl::Source& source, const prior::ListSpace& space, const TermStore& terms);

}  // namespace ludex::learn
