#include "tournament/store/stored_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/errors.h"
#include "tournament/definitions.h"

namespace ludex::tournament {
namespace {

constexpr std::int64_t application_id = 0x4C756478;  // "Ludx"
constexpr std::int64_t format_version = 1;

constexpr const char* schema = R"(
CREATE TABLE tournament (title TEXT, seed INTEGER, elo0 REAL, elo1 REAL, alpha REAL, beta REAL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT, version TEXT, build TEXT);
CREATE TABLE games (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, rules_hash TEXT,
  conditions TEXT, UNIQUE (name, definition));
CREATE TABLE roles (game INTEGER REFERENCES games, seat INTEGER, name TEXT, PRIMARY KEY (game, seat)) WITHOUT ROWID;
CREATE TABLE agents (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, family TEXT,
  UNIQUE (name, definition));
CREATE TABLE grids (agent INTEGER REFERENCES agents, key TEXT, value TEXT);
CREATE TABLE pairings (id INTEGER PRIMARY KEY, position INTEGER, game INTEGER REFERENCES games, lineup TEXT,
  challenger INTEGER REFERENCES agents, planned INTEGER, UNIQUE (game, lineup));
CREATE TABLE matches (pairing INTEGER REFERENCES pairings, number INTEGER, run INTEGER REFERENCES runs,
  seed INTEGER, status TEXT, forfeit INTEGER, detail TEXT, first_mover INTEGER, steps INTEGER, decisions INTEGER,
  choices INTEGER, moves TEXT, PRIMARY KEY (pairing, number));
CREATE TABLE seats (pairing INTEGER, number INTEGER, seat INTEGER, agent INTEGER REFERENCES agents, goal INTEGER,
  score INTEGER, moves INTEGER, seconds REAL, slowest REAL, nodes INTEGER, playouts INTEGER, substituted INTEGER,
  PRIMARY KEY (pairing, number, seat)) WITHOUT ROWID;
CREATE VIEW results AS
  SELECT games.name AS game, pairing, number, roles.name AS role, agents.name AS agent, goal, score, status,
    seed, rules_hash, version, matches.moves AS moves
  FROM pairings JOIN matches ON pairing = pairings.id JOIN seats USING (pairing, number)
    JOIN games ON games.id = pairings.game JOIN roles ON roles.game = games.id AND roles.seat = seats.seat
    JOIN agents ON agents.id = agent JOIN runs ON runs.id = run
  WHERE pairings.position IS NOT NULL;
)";

template <class Entry>
void note_changes(Database& database, const std::string& kind, const std::vector<Entry>& entries,
                  std::vector<std::string>& notices) {
  Statement earlier(database, fmt::format("SELECT definition FROM {}s WHERE name = ?1 AND definition <> ?2 "
                                          "AND position IS NOT NULL",
                                          kind)
                                  .c_str());
  for (const Entry& entry : entries) {
    for (earlier.with(entry.name, entry.definition); earlier.next();) {
      notices.push_back(fmt::format("the {} {} has changed ({}), so its earlier matches are set aside", kind,
                                    entry.name, describe_change(earlier.text(0), entry.definition)));
    }
  }
}

std::vector<std::int64_t> save_games(Database& database, const Plan& plan) {
  Statement save(
      database,
      "INSERT INTO games VALUES (NULL, ?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET position = ?1 "
      "RETURNING id");
  Statement save_role(database, "INSERT OR IGNORE INTO roles VALUES (?, ?, ?)");
  std::vector<std::int64_t> ids;
  for (const PlannedGame& game : plan.games) {
    ids.push_back(save.with(ids.size(), game.name, game.definition, game.rules_hash, game.conditions).run());
    for (std::size_t seat = 0; seat < game.seats.size(); ++seat)
      save_role.with(ids.back(), seat, game.seats[seat]).run();
  }
  return ids;
}

std::vector<std::int64_t> save_agents(Database& database, const Plan& plan) {
  Statement save(database,
                 "INSERT INTO agents VALUES (NULL, ?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET position = ?1, "
                 "family = ?4 RETURNING id");
  Statement save_grid(database, "INSERT INTO grids VALUES (?, ?, ?)");
  std::vector<std::int64_t> ids;
  for (const PlannedAgent& agent : plan.agents) {
    ids.push_back(save.with(ids.size(), agent.name, agent.definition, agent.family).run());
    for (const auto& [key, value] : agent.grid) save_grid.with(ids.back(), key, value).run();
  }
  return ids;
}

}  // namespace

void check_format(Database& database, bool may_create) {
  const std::string name = database.path().string();
  const std::int64_t application = Statement(database, "PRAGMA application_id").run();
  if (application == 0 && Statement(database, "SELECT count(*) FROM sqlite_schema").run() == 0) {
    if (!may_create) throw InputError(fmt::format("{} holds no tournament yet", name));
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id,
                                 format_version, schema)
                         .c_str());
    return;
  }
  if (application != application_id) throw InputError(fmt::format("{} is not a tournament database", name));
  if (const std::int64_t version = Statement(database, "PRAGMA user_version").run();
      version > format_version) {
    throw InputError(
        fmt::format("{} has format {}, but this Ludex reads only up to {}", name, version, format_version));
  }
}

StoredPlan save_plan(Database& database, const Plan& plan, std::vector<std::string>& notices) {
  note_changes(database, "game", plan.games, notices);
  note_changes(database, "agent", plan.agents, notices);
  database.execute(
      "UPDATE games SET position = NULL; UPDATE agents SET position = NULL; UPDATE pairings SET position = "
      "NULL;"
      "DELETE FROM grids; DELETE FROM tournament");
  Statement(database, "INSERT INTO tournament (title, seed) VALUES (?, ?)").with(plan.title, plan.seed).run();
  if (plan.sprt) {
    Statement(database, "UPDATE tournament SET elo0 = ?, elo1 = ?, alpha = ?, beta = ?")
        .with(plan.sprt->elo0, plan.sprt->elo1, plan.sprt->alpha, plan.sprt->beta)
        .run();
  }
  const std::vector<std::int64_t> games = save_games(database, plan);
  StoredPlan stored{plan, save_agents(database, plan), {}};
  Statement save(
      database,
      "INSERT INTO pairings VALUES (NULL, ?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET position = ?1, "
      "challenger = ?4, planned = ?5 RETURNING id");
  for (const Pairing& pairing : plan.pairings) {
    std::vector<std::int64_t> lineup;
    for (const std::size_t agent : pairing.lineup) lineup.push_back(stored.agents[agent]);
    stored.pairings.push_back(save.with(stored.pairings.size(), games[pairing.game],
                                        fmt::format("[{}]", fmt::join(lineup, ",")),
                                        stored.agents[pairing.challenger], pairing.matches)
                                  .run());
  }
  return stored;
}

StoredPlan load_plan(Database& database) {
  StoredPlan stored;
  Plan& plan = stored.plan;
  for (Statement row(database, "SELECT title, seed, elo0, elo1, alpha, beta FROM tournament"); row.next();) {
    plan.title = row.text(0);
    plan.seed = row.count(1);
    if (!row.is_null(2)) plan.sprt = {row.real(2), row.real(3), row.real(4), row.real(5)};
  }

  Statement role(database, "SELECT name FROM roles WHERE game = ? ORDER BY seat");
  for (Statement row(database,
                     "SELECT id, name, definition, rules_hash, conditions FROM games "
                     "WHERE position IS NOT NULL ORDER BY position");
       row.next();) {
    plan.games.push_back({row.text(1), row.text(2), row.text(3), row.text(4), {}});
    for (role.with(row.integer(0)); role.next();) plan.games.back().seats.push_back(role.text(0));
  }

  Statement grid(database, "SELECT key, value FROM grids WHERE agent = ? ORDER BY rowid");
  for (Statement row(database,
                     "SELECT id, name, definition, family FROM agents "
                     "WHERE position IS NOT NULL ORDER BY position");
       row.next();) {
    stored.agents.push_back(row.integer(0));
    plan.agents.push_back({row.text(1), row.text(2), row.text(3), {}});
    for (grid.with(row.integer(0)); grid.next();)
      plan.agents.back().grid.emplace_back(grid.text(0), grid.text(1));
  }

  Statement member(database,
                   "SELECT position FROM json_each(?) AS member JOIN agents ON agents.id = member.value "
                   "ORDER BY member.key");
  for (Statement row(database,
                     "SELECT pairings.id, games.position, lineup, agents.position, planned FROM pairings "
                     "JOIN games ON games.id = game JOIN agents ON agents.id = challenger "
                     "WHERE pairings.position IS NOT NULL ORDER BY pairings.position");
       row.next();) {
    Pairing pairing{row.count(1), {}, row.count(3), row.count(4)};
    for (member.with(row.text(2)); member.next();) pairing.lineup.push_back(member.count(0));
    if (pairing.game >= plan.games.size() || pairing.lineup.empty() ||
        pairing.lineup.size() != plan.games[pairing.game].seats.size() ||
        std::ranges::max(pairing.lineup) >= plan.agents.size() ||
        std::ranges::count(pairing.lineup, pairing.challenger) == 0) {
      throw InputError(fmt::format("{} is damaged: pairing {} does not fit its game and agents",
                                   database.path().string(), row.integer(0)));
    }
    stored.pairings.push_back(row.integer(0));
    plan.pairings.push_back(std::move(pairing));
  }
  return stored;
}

}  // namespace ludex::tournament
