#pragma once

#include <memory>
#include <stop_token>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::scene {

// Warns of mistakes in display advice: those in its text, and those that show when the first state is drawn,
// and with `in_play` the states of some random play. Throws Cancelled.
void check_display(const std::shared_ptr<const gdl::Program>& program, bool in_play,
                   gdl::Diagnostics& diagnostics, const std::stop_token& stop = {});

}  // namespace ludex::scene
