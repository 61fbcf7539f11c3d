#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ludex::exec {

// Splits a command at spaces outside single or double quotes, and makes its first word the full path of a
// program, from `folder` or else from PATH. No shell is involved. Throws InputError if it cannot be run.
std::vector<std::string> resolve_command(const std::string& command, const std::filesystem::path& folder);

// The files whose change makes it another agent: the program, or if that is an interpreter, the script that
// it is given.
std::vector<std::filesystem::path> files_of_command(const std::string& command,
                                                    const std::filesystem::path& folder);

}  // namespace ludex::exec
