#pragma once

#include "ui/web/json.h"
#include "ui/web/project/game_loader.h"

namespace ludex::web {

// Each parameter with its value and its range under the rules' settings, and those of the settings that the
// rules still have. If those do not fit it says why, and the values are the usual ones. Null if the rules
// have errors.
Json describe_parameters(const GameLoader& loader, EditedRules rules);

}  // namespace ludex::web
