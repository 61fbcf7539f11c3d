#pragma once

#include "gdl/program.h"

namespace ludex {

// Makes the facts of a state file the program's initial state. They are in KIF, bare or inside init or true.
// A variable that is left out takes its starting value, unless the rules can unset it.
// Throws SourceError at each fact that the game cannot have.
void start_from(gdl::Program& program, const gdl::Source& state_file);

}  // namespace ludex
