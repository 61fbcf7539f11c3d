#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "ui/web/json.h"
#include "ui/web/project/game_loader.h"
#include "ui/web/sessions.h"
#include "ui/web/settings.h"

namespace ludex::web {

// Offers the seats, starts matches and brings stored ones back. Threads may share it. A game's key is as in
// Folders::key_of.
class Lobby {
 public:
  // All of these must outlive it.
  Lobby(const SiteSettings& settings, const Folders& folders, GameLoader& loader, WorkStore& store);

  [[nodiscard]] Sessions& sessions() { return sessions_; }
  // The players, and the agents and lists that they may be given.
  [[nodiscard]] Json choices_for(const GameTraits& game) const;

  Json start(const Json& asked, const std::stop_token& stop);
  // The game's edits and its latest match.
  Json recall(const std::string& key);
  void forget(const std::string& key);
  // The reply to a request that opens a match.
  [[nodiscard]] Json introduce(const std::string& id, const MatchSettings& match, Json snapshot) const;

 private:
  [[nodiscard]] std::vector<AgentSpec> agents_for(const GameTraits& game) const;
  [[nodiscard]] std::string command_line_for(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> lists_for(const std::shared_ptr<const gdl::Program>& program) const;
  void check_is_offered(const MatchSettings& match, const Game& game) const;
  [[nodiscard]] table::TablePlan plan_for(const MatchSettings& match, const Game& game) const;
  [[nodiscard]] EditedRules rules_of(const MatchSettings& match) const;
  std::unique_ptr<Session> restore(const StoredMatch& match, const std::stop_token& stop);

  const SiteSettings& settings_;
  const Folders& folders_;
  GameLoader& loader_;
  WorkStore& store_;
  std::vector<AgentSpec> agents_;
  Sessions sessions_;
  std::atomic<std::uint64_t> matches_ = 0;
};

}  // namespace ludex::web
