#pragma once

#include "ui/terminal/display.h"

namespace ludex::terminal {

// What the viewer learnt from one step, such as "red: drop 4", in phrases. `words` spells a term. If
// `briefly`, it leaves out what was also seen a step earlier, as a fact that is always shown is.
std::vector<std::string> narrate(const table::Table& table, Viewer viewer, std::size_t step, bool briefly,
                                 const std::function<std::string(Term)>& words);

}  // namespace ludex::terminal
