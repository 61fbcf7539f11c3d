#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "ui/web/json.h"
#include "ui/web/project/game_loader.h"
#include "ui/web/project/job.h"
#include "ui/web/settings.h"

namespace ludex::web {

// The latest `test`, `balance` and `train` of each game. They go on when their page is closed, and the last
// to finish is kept in the store. Threads may share it. Every reply is the job that the request names, or
// null if there is none.
class JobBoard {
 public:
  // All of these must outlive it.
  JobBoard(const SiteSettings& settings, const Folders& folders, const GameLoader& loader, WorkStore& store)
      : settings_(settings), folders_(folders), loader_(loader), store_(store) {}

  // Throws InputError if the rules have errors, or that job or too many are running.
  Json start(const Json& asked, const std::stop_token& stop);
  Json show(const Json& asked);
  Json cancel(const Json& asked);

 private:
  struct Subject {
    std::string game;  // its key
    std::string command;
    std::string version;  // of the rules
    Assignments parameters;
  };

  struct Entry : Subject {
    std::filesystem::path network;
    std::unique_ptr<Job> job;
  };

  static Json describe(const Subject& subject, const JobStatus& status);
  [[nodiscard]] JobPlan plan_for(const std::string& command, const EditedRules& rules, const Json& asked,
                                 const std::stop_token& stop) const;
  // The caller holds listing_.
  std::list<Entry>::iterator entry_named(const Json& asked);

  const SiteSettings& settings_;
  const Folders& folders_;
  const GameLoader& loader_;
  WorkStore& store_;
  std::mutex listing_;
  std::list<Entry> entries_;  // the latest first
};

// Where training from the page keeps its network for these very rules, or nothing if there is no store.
std::filesystem::path trained_network_path(const SiteSettings& settings, const GameTraits& game);
// The agents that play with that network, once a run has finished.
std::vector<AgentSpec> trained_agents(const SiteSettings& settings, const GameTraits& game);

}  // namespace ludex::web
