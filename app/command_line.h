#pragma once

#include <string>
#include <vector>

#include "app/commands.h"

namespace ludex::app {

enum ExitStatus : int { done = 0, bad_input = 1, bad_usage = 2, internal_error = 3 };

// The whole program. `arguments` leaves out its name.
ExitStatus run_command_line(std::vector<std::string> arguments, Console& console);

}  // namespace ludex::app
