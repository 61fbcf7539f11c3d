#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/web/http.h"
#include "ui/web/json.h"
#include "ui/web/sessions.h"
#include "ui/web/workshop.h"

namespace ludex::web {

struct SiteSettings {
  std::map<std::string, std::string_view> page = {};  // its files, by name
  std::vector<std::filesystem::path> folders = {};    // that of the bundled rulesets first

  // What the page opens with, if anything.
  std::filesystem::path game = {};
  std::map<std::string, std::string> parameters = {};
  std::map<std::string, std::string> setups = {};

  // Options can name files and programs, so the page only picks among these and the plain kinds.
  std::vector<AgentSpec> agents = {};
  TimeControl control = {};  // if empty, the page says how long a move may take
  std::size_t threads = 1;
  std::optional<std::uint64_t> seed = {};  // of the first match; each later one takes the next
  CompileOptions compiling = {};
};

// Answers the page's requests, on any number of threads.
class Site {
 public:
  // Throws InputError if a folder or the game is not there.
  explicit Site(SiteSettings settings);

  // Every failure becomes a reply.
  Reply answer(const Request& request, const std::stop_token& stop = {});

 private:
  Reply route(const Request& request, const std::stop_token& stop);
  [[nodiscard]] Json list_files() const;
  [[nodiscard]] Json check(const EditedRules& draft) const;
  [[nodiscard]] std::vector<std::string> lists_for(const std::shared_ptr<const gdl::Program>& program) const;
  table::TablePlan plan_for(const Json& asked, const Game& game);
  Json start(const Json& asked, const std::stop_token& stop);

  SiteSettings settings_;
  Folders folders_;
  Workshop workshop_;
  Sessions sessions_;
  std::atomic<std::uint64_t> matches_ = 0;
};

}  // namespace ludex::web
