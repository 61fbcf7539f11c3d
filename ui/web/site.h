#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/web/game_loader.h"
#include "ui/web/http.h"
#include "ui/web/json.h"
#include "ui/web/sessions.h"
#include "ui/web/token.h"

namespace ludex::web {

struct SiteSettings {
  std::map<std::string, std::string_view> page = {};  // its files, by name
  std::vector<std::filesystem::path> folders = {};    // that of the bundled rulesets first
  std::filesystem::path store = {};                   // if empty, nothing outlasts the site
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

// Answers the page's requests, on any number of threads.
class Site {
 public:
  // Throws InputError if a folder or the game is not there, or the store cannot be opened.
  explicit Site(SiteSettings settings);

  // Of the page. It is a secret, since it holds the token.
  [[nodiscard]] std::string path() const { return "/" + settings_.token + "/"; }
  // Every failure becomes a reply.
  Reply answer(const Request& request, const std::stop_token& stop = {});

 private:
  Reply route(const Request& request, const std::stop_token& stop);
  Json answer_about_a_game(const std::string& name, const Json& asked, const std::stop_token& stop);
  Json answer_about_a_match(const std::string& name, const Json& asked, const std::stop_token& stop);

  [[nodiscard]] Json list_files() const;
  [[nodiscard]] std::string store_key(const std::string& game) const;
  [[nodiscard]] std::string command_line_for(const std::string& key) const;
  Json recall(const std::string& key);
  Json keep(const std::string& key, const Json& asked);
  void forget(const std::string& key);
  [[nodiscard]] Json check(const EditedRules& rules, const std::stop_token& stop) const;
  [[nodiscard]] std::vector<std::string> lists_for(const std::shared_ptr<const gdl::Program>& program) const;

  void check_is_offered(const MatchSettings& match, const Game& game) const;
  [[nodiscard]] table::TablePlan plan_for(const MatchSettings& match, const Game& game) const;
  Json start(const Json& asked, const std::stop_token& stop);
  [[nodiscard]] EditedRules rules_of(const MatchSettings& match) const;
  std::unique_ptr<Session> restore(const StoredMatch& match, const std::stop_token& stop);
  [[nodiscard]] Json introduce(const std::string& id, const MatchSettings& match, Json snapshot) const;

  SiteSettings settings_;
  Folders folders_;
  GameLoader loader_;
  WorkStore store_;
  Sessions sessions_;
  std::atomic<std::uint64_t> matches_ = 0;
};

}  // namespace ludex::web
