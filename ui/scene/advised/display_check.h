#pragma once

#include <memory>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::scene {

// Warns of mistakes in display advice: those in its text, and those that show when the first state is drawn,
// and with `in_play` the states of some random play.
void check_display(const std::shared_ptr<const gdl::Program>& program, bool in_play,
                   gdl::Diagnostics& diagnostics);

}  // namespace ludex::scene
