#pragma once

#include <filesystem>

#include "gdl/source.h"

namespace ludex::lists {

// A file of lists, which may be compressed by gzip. Throws InputError.
gdl::Source read_list_file(const std::filesystem::path& path);

}  // namespace ludex::lists
