#pragma once

#include <functional>
#include <vector>

#include "interpreter/circuit/number.h"

namespace ludex::circuit {

struct Selection {
  Signals chosen;  // for each option; exactly one holds, unless...
  Signal stuck;    // ...every weight is 0
};

// Draws one option in each lane, in proportion to its weight. An option's probability is off by less than a
// thousandth of itself. `random_bit` gives a fresh fair coin each time.
Selection select(Circuit& circuit, const std::vector<Number>& weights,
                 const std::function<Signal()>& random_bit);

}  // namespace ludex::circuit
