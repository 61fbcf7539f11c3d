#pragma once

#include "app/commands.h"

namespace ludex::app {

struct CheckOptions {
  std::optional<std::uint64_t> matches;
  std::optional<std::string> record_folder;
};

// Returns whether the rules are free of errors.
bool run_check(const CommonOptions& common, const CheckOptions& options, Console& console);

}  // namespace ludex::app
