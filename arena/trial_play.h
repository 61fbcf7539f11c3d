#pragma once

#include <memory>

#include "gdl/diagnostics.h"
#include "gdl/program.h"
#include "interpreter/deadline.h"

namespace ludex {

// Plays some random matches, and warns of what only play can show: a fault of the rules, or a fact or move
// that `base` or `input` leaves out. It stops early at the deadline.
void trial_play(const std::shared_ptr<const gdl::Program>& program, std::uint64_t seed,
                const Deadline& deadline, gdl::Diagnostics& diagnostics);

}  // namespace ludex
