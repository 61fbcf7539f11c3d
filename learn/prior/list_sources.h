#pragma once

#include <filesystem>

#include "match/setups.h"
#include "search/prior/list_space.h"

namespace ludex::learn {

// The files that are named, and those that lie in the folders, in order. Of a folder with match records, it
// takes only those. Throws InputError for a folder with none.
std::vector<std::filesystem::path> files_among(const std::vector<std::string>& paths);

// A list file must be valid for the first of `roles`, and a match record gives a list for each of them.
// Throws InputError.
std::vector<prior::Counts> lists_in(const std::vector<std::filesystem::path>& files, const Game& game,
                                    const Setups& setups, const std::vector<Role>& roles, Notices& notices);

}  // namespace ludex::learn
