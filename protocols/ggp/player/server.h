#pragma once

#include "protocols/ggp/player/log.h"
#include "protocols/ggp/player/settings.h"

namespace ludex::ggp {

// Plays one match at a time for any manager that connects, until SIGINT or SIGTERM. The process must have no
// other thread. Throws InputError if the port or the folder for records cannot be had.
void serve(const PlayerSettings& settings, const Log& log);

}  // namespace ludex::ggp
