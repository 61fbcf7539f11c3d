#pragma once

#include <filesystem>
#include <string>

#include "ui/web/json.h"

// Places in a game's files, as the page is told them.
namespace ludex::web {

// What the page calls a file: nothing for the game's main file, a library by its bare name, and any other
// by its path from the main file's folder.
std::string part_name(const std::filesystem::path& file, const std::filesystem::path& main, bool is_library);

Json json_of(const gdl::Diagnostics& diagnostics, const gdl::Source& source);
Json json_of(const std::vector<why::Answer>& answers, const gdl::Program& program);

}  // namespace ludex::web
