#pragma once

#include "tournament/plan.h"
#include "tournament/store/sqlite.h"

// A database holds the games, agents and pairings of every plan that was run into it. Only those of the
// latest plan have a position.
namespace ludex::tournament {

struct StoredPlan {
  Plan plan;
  // The ids of their rows.
  std::vector<std::int64_t> agents;
  std::vector<std::int64_t> pairings;
};

// Makes the tables in an empty database if `may_create`. Refuses any other file, and a later format.
void check_format(Database& database, bool may_create);

// Adds a notice for each game or agent that has its old name but a new definition.
StoredPlan save_plan(Database& database, const Plan& plan, std::vector<std::string>& notices);
StoredPlan load_plan(Database& database);

}  // namespace ludex::tournament
