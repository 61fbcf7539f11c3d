#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/compile.h"
#include "match/referee.h"
#include "search/agent_spec.h"
#include "ui/web/store.h"
#include "ui/web/token.h"

namespace ludex::web {

struct SiteSettings {
  std::map<std::string, std::string_view> page = {};  // its files, by name
  std::vector<std::filesystem::path> folders = {};    // that of the bundled rulesets first
  std::filesystem::path store = {};                   // if empty, nothing outlasts the site
  std::filesystem::path program = {};                 // ludex itself, which runs the jobs
  // Every path starts with /TOKEN/. A cookie would not do, since it is sent to every port of the machine.
  std::string token = random_token();

  // What the page opens with, if anything.
  std::filesystem::path game = {};
  Assignments parameters = {};
  Assignments setups = {};

  // Options can name files and programs, so the page only picks among these and the plain kinds.
  std::vector<AgentSpec> agents = {};
  TimeControl control = {};  // if empty, the page says how long a move may take
  std::size_t threads = 1;
  std::optional<std::uint64_t> seed = {};  // of the first match; each later one takes the next
  CompileOptions compiling = {};
};

}  // namespace ludex::web
