#pragma once

#include <string>
#include <vector>

#include "match/rulesets.h"

namespace ludex::authoring {

// Each is a file in the rulesets' folder `templates`.
const std::vector<std::string>& template_kinds();

// The rules of such a game, with a title made from the name of its file. Throws InputError.
std::string new_game(const Rulesets& rulesets, const std::string& kind, const std::string& name);

}  // namespace ludex::authoring
