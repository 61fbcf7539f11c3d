#pragma once

#include <filesystem>
#include <string_view>

// Writing that never loses what was there. Both throw InputError, with the path and the cause.
namespace ludex {

// Returns false if the file is there.
bool write_new_file(const std::filesystem::path& path, std::string_view text);

// After a failure or a crash the file is whole, either old or new. It keeps its mode, and a symbolic link
// keeps pointing at it. A pipe, a device or an open descriptor such as /dev/stdout is written to instead.
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace ludex
