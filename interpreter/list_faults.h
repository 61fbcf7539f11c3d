#pragma once

#include <functional>
#include <optional>
#include <string>

#include "gdl/term.h"

// The words for what the rules of lists and bags report. Each takes the description in a fault's tuple.
namespace ludex::faults {

using Spelling = std::function<std::string(Term)>;

// What the effect does wrong, as in "removes a from hand, which has none", if the fault is of that kind.
std::optional<std::string> misuse_of_a_list(Term description, const TermStore& terms, const Spelling& spell);
// Whether an initial state is at fault because the facts of a list disagree.
bool is_miscounted(Term description, const TermStore& terms);

}  // namespace ludex::faults
