#pragma once

#include <string>

#include "ui/web/lobby.h"

namespace ludex::web {

// Answers an author's requests, which are about rule files. Threads may share it.
class Workshop {
 public:
  // All of these must outlive it.
  Workshop(const SiteSettings& settings, const Folders& folders, const GameLoader& loader, WorkStore& store,
           const Lobby& lobby)
      : settings_(settings), folders_(folders), loader_(loader), store_(store), lobby_(lobby) {}

  // Throws Refusal if there is no such request.
  Json answer(const std::string& name, const Json& asked, const std::stop_token& stop);

 private:
  [[nodiscard]] Json list_files() const;
  Json keep(const std::string& key, const Json& asked);
  [[nodiscard]] Json check(const EditedRules& rules, const std::stop_token& stop) const;

  const SiteSettings& settings_;
  const Folders& folders_;
  const GameLoader& loader_;
  WorkStore& store_;
  const Lobby& lobby_;
};

}  // namespace ludex::web
