#pragma once

#include "ui/web/json.h"
#include "ui/web/project/game_loader.h"
#include "ui/web/settings.h"

namespace ludex::web {

// The same rules, which the catalogue will list by this title or else by the name of their file.
std::string with_title(std::string rules, const std::string& title);

// The games and saved matches to pick from, and what a new game can be made of.
Json catalogue_of(const SiteSettings& settings, const Folders& folders, const GameLoader& loader,
                  const WorkStore& store);

}  // namespace ludex::web
