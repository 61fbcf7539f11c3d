#pragma once

#include "app/commands.h"

namespace ludex::app {

struct WhyOptions {
  std::optional<std::string> moves_file;  // none for the initial state
  std::string fact;
  std::optional<std::string> role;
  std::optional<std::size_t> depth;
};

void run_why(const CommonOptions& common, const WhyOptions& options, Console& console);

}  // namespace ludex::app
