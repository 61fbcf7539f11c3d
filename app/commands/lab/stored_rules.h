#pragma once

#include <filesystem>

#include "tournament/plan.h"

namespace ludex::app {

// The path of the rules of a game in a tournament's database. Throws InputError if they cannot be found.
std::string rules_of(const tournament::PlannedGame& game, const std::filesystem::path& database);

}  // namespace ludex::app
