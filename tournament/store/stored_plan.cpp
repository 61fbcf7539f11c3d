#include "tournament/store/stored_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace ludex::tournament {
namespace {

// Such as "iterations: 500 -> 1000".
std::string describe_change(const Properties& before, const Properties& after) {
  struct Values {
    std::string before = "unset";
    std::string after = "unset";
  };
  std::map<std::string, Values> by_key;
  for (const auto& [key, value] : before) by_key[key].before = value;
  for (const auto& [key, value] : after) by_key[key].after = value;
  std::vector<std::string> changes;
  for (const auto& [key, values] : by_key) {
    if (values.before != values.after)
      changes.push_back(fmt::format("{}: {} -> {}", key, values.before, values.after));
  }
  return fmt::to_string(fmt::join(changes, ", "));
}

std::vector<std::int64_t> save_games(const Plan& plan, SQLite::Database& database, const std::string& build) {
  Query save(database,
             "INSERT INTO games VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) "
             "ON CONFLICT DO UPDATE SET position = ?1, conditions = ?5, details = ?8 RETURNING id");
  Query save_role(database, "INSERT OR IGNORE INTO roles VALUES (?, ?, ?)");
  std::vector<std::int64_t> ids;
  for (const PlannedGame& game : plan.games) {
    save.with(ids.size(), game.name, as_lines(game.definition), game.rules_hash(),
              plan.conditions(ids.size()), build, joined(game.parameters()), as_lines(game.details));
    ids.push_back(save.number());
    for (std::size_t seat = 0; seat < game.seats.size(); ++seat)
      save_role.with(ids.back(), seat, game.seats[seat]).exec();
  }
  return ids;
}

std::vector<std::int64_t> save_agents(const Plan& plan, SQLite::Database& database,
                                      const std::string& build) {
  Query save(database,
             "INSERT INTO agents VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6) "
             "ON CONFLICT DO UPDATE SET position = ?1, family = ?4, details = ?6 RETURNING id");
  Query save_grid(database, "INSERT INTO grids VALUES (?, ?, ?)");
  std::vector<std::int64_t> ids;
  for (const PlannedAgent& agent : plan.agents) {
    ids.push_back(save.with(ids.size(), agent.name, as_lines(agent.definition), agent.family, build,
                            as_lines(agent.details))
                      .number());
    for (const auto& [key, value] : agent.grid) save_grid.with(ids.back(), key, value).exec();
  }
  return ids;
}

void load_games(SQLite::Database& database, const std::string& build, Plan& plan) {
  Query games(database,
              "SELECT id, name, definition, details FROM games WHERE build = ? AND position IS NOT NULL "
              "ORDER BY position");
  Query roles(database, "SELECT name FROM roles WHERE game = ? ORDER BY seat");
  std::int64_t id = 0;
  games.with(build);
  for (std::string name, definition, details; games.next(id, name, definition, details);) {
    plan.games.push_back({name, properties_in(definition), {}, properties_in(details)});
    for (roles.with(id); roles.next(name);) plan.games.back().seats.push_back(name);
  }
}

void load_agents(SQLite::Database& database, const std::string& build, StoredPlan& stored) {
  Query agents(
      database,
      "SELECT id, name, definition, family, details FROM agents WHERE build = ? AND position IS NOT NULL "
      "ORDER BY position");
  Query grids(database, "SELECT key, value FROM grids WHERE agent = ? ORDER BY rowid");
  std::int64_t id = 0;
  agents.with(build);
  for (std::string name, definition, family, details; agents.next(id, name, definition, family, details);) {
    Properties grid;
    grids.with(id);
    for (std::string key, value; grids.next(key, value);) grid.emplace_back(key, value);
    stored.agents.push_back(id);
    stored.plan.agents.push_back({name, properties_in(definition), family, grid, properties_in(details)});
  }
}

bool fits(const Pairing& pairing, const Plan& plan) {
  return pairing.game < plan.games.size() && !pairing.lineup.empty() &&
         pairing.lineup.size() == plan.games[pairing.game].seats.size() &&
         std::ranges::max(pairing.lineup) < plan.agents.size() &&
         std::ranges::count(pairing.lineup, pairing.challenger) > 0;
}

void add_changes_of_networks(const Plan& before, const Plan& after, std::vector<std::string>& changes) {
  const auto key_of = [](const Plan& plan, const Pairing& pairing) {
    std::string key = plan.games[pairing.game].name;
    for (const std::size_t agent : pairing.lineup) key += '\n' + plan.agents[agent].name;
    return key;
  };
  const auto text_of = [](const std::string& network) { return network.empty() ? "none" : network; };
  std::map<std::string, std::string> networks;
  for (const Pairing& pairing : before.pairings) networks[key_of(before, pairing)] = pairing.network;
  for (const Pairing& pairing : after.pairings) {
    const auto old = networks.find(key_of(after, pairing));
    if (old == networks.end() || old->second == pairing.network) continue;
    std::string change =
        fmt::format("the network that agents find for {} has changed ({} -> {})",
                    after.games[pairing.game].name, text_of(old->second), text_of(pairing.network));
    if (std::ranges::count(changes, change) == 0) changes.push_back(std::move(change));
  }
}

}  // namespace

std::vector<std::string> changes_in(const Plan& plan, SQLite::Database& database, const std::string& build) {
  std::vector<std::string> changes;
  const auto compare = [&](std::string_view kind, const auto& entries) {
    Query earlier(database, fmt::format("SELECT definition FROM {}s WHERE build = ? AND name = ? AND "
                                        "definition <> ? AND position IS NOT NULL",
                                        kind));
    for (const auto& entry : entries) {
      earlier.with(build, entry.name, as_lines(entry.definition));
      for (std::string old; earlier.next(old);) {
        changes.push_back(fmt::format("the {} {} has changed ({})", kind, entry.name,
                                      describe_change(properties_in(old), entry.definition)));
      }
    }
  };
  compare("game", plan.games);
  compare("agent", plan.agents);
  if (const std::optional<StoredPlan> earlier = load_plan(database, build))
    add_changes_of_networks(earlier->plan, plan, changes);
  return changes;
}

StoredPlan save_plan(const Plan& plan, SQLite::Database& database, const std::string& build) {
  for (const char* const sql :
       {"UPDATE pairings SET position = NULL WHERE game IN (SELECT id FROM games WHERE build = ?)",
        "DELETE FROM grids WHERE agent IN (SELECT id FROM agents WHERE build = ?)",
        "UPDATE games SET position = NULL WHERE build = ?",
        "UPDATE agents SET position = NULL WHERE build = ?"})
    Query(database, sql).with(build).exec();
  Query(database, "REPLACE INTO tournament (title, seed, build) VALUES (?, ?, ?)")
      .with(plan.title, plan.seed, build)
      .exec();
  if (plan.sprt) {
    Query(database, "UPDATE tournament SET elo0 = ?, elo1 = ?, alpha = ?, beta = ? WHERE build = ?")
        .with(plan.sprt->elo0, plan.sprt->elo1, plan.sprt->alpha, plan.sprt->beta, build)
        .exec();
  }
  const std::vector<std::int64_t> games = save_games(plan, database, build);
  StoredPlan stored{plan, save_agents(plan, database, build), {}};
  Query save(database,
             "INSERT INTO pairings VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6) "
             "ON CONFLICT DO UPDATE SET position = ?1, challenger = ?4, planned = ?5 RETURNING id");
  for (const Pairing& pairing : plan.pairings) {
    std::vector<std::int64_t> lineup;
    for (const std::size_t agent : pairing.lineup) lineup.push_back(stored.agents[agent]);
    save.with(stored.pairings.size(), games[pairing.game], fmt::format("[{}]", fmt::join(lineup, ",")),
              stored.agents[pairing.challenger], pairing.matches, pairing.network);
    stored.pairings.push_back(save.number());
  }
  return stored;
}

std::optional<StoredPlan> load_plan(SQLite::Database& database, const std::string& build) {
  StoredPlan stored;
  Plan& plan = stored.plan;
  Query(database, "SELECT title, seed FROM tournament WHERE build = ?")
      .with(build)
      .next(plan.title, plan.seed);
  Query sprt(database, "SELECT elo0, elo1, alpha, beta FROM tournament WHERE build = ? AND elo0 IS NOT NULL");
  if (statistics::Hypotheses test; sprt.with(build).next(test.elo0, test.elo1, test.alpha, test.beta))
    plan.sprt = test;
  load_games(database, build, plan);
  load_agents(database, build, stored);

  Query pairings(
      database,
      "SELECT pairings.id, games.position, lineup, agents.position, planned, network FROM pairings "
      "JOIN games ON games.id = game JOIN agents ON agents.id = challenger "
      "WHERE games.build = ? AND pairings.position IS NOT NULL ORDER BY pairings.position");
  Query members(database,
                "SELECT position FROM json_each(?) AS member JOIN agents ON agents.id = member.value "
                "ORDER BY member.key");
  std::int64_t id = 0;
  std::string lineup;
  pairings.with(build);
  for (Pairing pairing;
       pairings.next(id, pairing.game, lineup, pairing.challenger, pairing.matches, pairing.network);) {
    pairing.lineup.clear();
    members.with(lineup);
    for (std::size_t agent = 0; members.next(agent);) pairing.lineup.push_back(agent);
    if (!fits(pairing, plan)) return std::nullopt;
    stored.pairings.push_back(id);
    plan.pairings.push_back(pairing);
  }
  return stored;
}

}  // namespace ludex::tournament
