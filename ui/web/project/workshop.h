#pragma once

#include <string>

#include "ui/web/lobby.h"
#include "ui/web/project/job_board.h"

namespace ludex::web {

// Answers an author's requests, which are about rule files. Threads may share it.
class Workshop {
 public:
  // All of these must outlive it.
  Workshop(const SiteSettings& settings, const Folders& folders, const GameLoader& loader, WorkStore& store,
           const Lobby& lobby)
      : settings_(settings),
        folders_(folders),
        loader_(loader),
        store_(store),
        lobby_(lobby),
        jobs_(settings, folders, loader, store) {}

  // Throws Refusal if there is no such request.
  Json answer(const std::string& name, const Json& asked, const std::stop_token& stop);

 private:
  Json keep(const Json& asked);
  Json save(const Json& asked);
  Json save_network(const Json& asked, const std::stop_token& stop);
  std::optional<std::string> copy_with_parts(const EditedRules& rules, std::size_t folder,
                                             const std::string& stem);
  void refuse_if_kept(const std::string& key, const std::string& file);
  Json new_game(const Json& asked);
  [[nodiscard]] Json list_parts(const EditedRules& rules) const;
  [[nodiscard]] Json check(const EditedRules& rules, const std::stop_token& stop) const;

  const SiteSettings& settings_;
  const Folders& folders_;
  const GameLoader& loader_;
  WorkStore& store_;
  const Lobby& lobby_;
  JobBoard jobs_;
};

}  // namespace ludex::web
