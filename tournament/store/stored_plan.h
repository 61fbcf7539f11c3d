#pragma once

#include "tournament/plan.h"
#include "tournament/store/query.h"

// A database holds the games, agents and pairings of every plan that was run into it, apart for each build.
namespace ludex::tournament {

struct StoredPlan {
  Plan plan;
  // The ids of their rows.
  std::vector<std::int64_t> agents;
  std::vector<std::int64_t> pairings;
};

// Such as "the agent a has changed (c: 1 -> 2)", for each game, agent or network of the build's latest
// plan that is another in this one.
std::vector<std::string> changes_in(const Plan& plan, SQLite::Database& database, const std::string& build);

StoredPlan save_plan(const Plan& plan, SQLite::Database& database, const std::string& build);
// Nothing if its rows do not fit together.
std::optional<StoredPlan> load_plan(SQLite::Database& database, const std::string& build);

}  // namespace ludex::tournament
