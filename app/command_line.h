#pragma once

#include <string>
#include <vector>

#include "app/command.h"

namespace ludex::app {

// The whole program. `arguments` leaves out its name.
ExitStatus run_command_line(std::vector<std::string> arguments, Console& console);

}  // namespace ludex::app
