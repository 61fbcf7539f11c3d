#pragma once

#include "gdl/infix/syntax.h"
#include "gdl/load_options.h"

namespace ludex::gdl::infix {

// Parses the source, and puts in place of each `include` that file's sentences, the first time it is named.
Text parse_with_includes(Source& source, const LoadOptions& options, Diagnostics& diagnostics);

bool is_table(const std::filesystem::path& path);

// The rule text of an included file. For a CSV file that is its facts, each on the line of its row.
// Throws InputError.
Source read_included(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace ludex::gdl::infix
