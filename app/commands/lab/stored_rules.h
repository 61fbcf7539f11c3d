#pragma once

#include <filesystem>

#include "tournament/plan.h"

namespace ludex::app {

// The path of the rules of a game in a tournament's database, if they can still be found.
std::optional<std::string> rules_of(const tournament::PlannedGame& game,
                                    const std::filesystem::path& database);

}  // namespace ludex::app
