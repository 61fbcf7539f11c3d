#include "tournament/store/schema.h"

#include <fmt/format.h>

#include "base/errors.h"

namespace ludex::tournament {
namespace {

constexpr std::int64_t application_id = 0x4C756478;  // "Ludx"

// Each build of Ludex has a tournament of its own, and the one that ran last has the highest id. Of a build's
// games, agents and pairings, only those of its latest plan have a position.
constexpr const char* plan_tables = R"(
CREATE TABLE tournament (title TEXT, seed INTEGER, elo0 REAL, elo1 REAL, alpha REAL, beta REAL, build TEXT UNIQUE,
  id INTEGER PRIMARY KEY);
CREATE TABLE games (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, rules_hash TEXT,
  conditions TEXT, build TEXT, parameters TEXT, UNIQUE (build, name, definition));
CREATE TABLE agents (id INTEGER PRIMARY KEY, position INTEGER, name TEXT, definition TEXT, family TEXT, build TEXT,
  UNIQUE (build, name, definition));
)";

constexpr const char* other_tables = R"(
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT, version TEXT, build TEXT);
CREATE TABLE roles (game INTEGER REFERENCES games, seat INTEGER, name TEXT, PRIMARY KEY (game, seat)) WITHOUT ROWID;
CREATE TABLE grids (agent INTEGER REFERENCES agents, key TEXT, value TEXT);
CREATE TABLE pairings (id INTEGER PRIMARY KEY, position INTEGER, game INTEGER REFERENCES games, lineup TEXT,
  challenger INTEGER REFERENCES agents, planned INTEGER, UNIQUE (game, lineup));
CREATE TABLE matches (pairing INTEGER REFERENCES pairings, number INTEGER, run INTEGER REFERENCES runs,
  seed INTEGER, status TEXT, forfeit INTEGER, detail TEXT, first_mover INTEGER, steps INTEGER, decisions INTEGER,
  choices INTEGER, moves TEXT, PRIMARY KEY (pairing, number));
CREATE TABLE seats (pairing INTEGER, number INTEGER, seat INTEGER, agent INTEGER REFERENCES agents, goal INTEGER,
  score INTEGER, moves INTEGER, seconds REAL, slowest REAL, nodes INTEGER, playouts INTEGER, substituted INTEGER,
  PRIMARY KEY (pairing, number, seat)) WITHOUT ROWID;
)";

constexpr const char* views = R"(
CREATE VIEW all_results AS
  SELECT games.name AS game, pairing, number, roles.name AS role, agents.name AS agent, goal, score, status,
    seed, rules_hash, version, matches.moves AS moves, runs.build AS build, parameters,
    pairings.position IS NOT NULL AND games.build = (SELECT build FROM tournament ORDER BY id DESC) AS counts
  FROM pairings JOIN matches ON pairing = pairings.id JOIN seats USING (pairing, number)
    JOIN games ON games.id = pairings.game JOIN roles ON roles.game = games.id AND roles.seat = seats.seat
    JOIN agents ON agents.id = agent JOIN runs ON runs.id = run;
CREATE VIEW results AS
  SELECT game, pairing, number, role, agent, goal, score, status, seed, rules_hash, version, moves, build, parameters
  FROM all_results WHERE counts;
)";

// Version 1 had one tournament for all builds, which goes to the build that last played in it. Each match
// keeps the label of its own run.
void migrate_version_1(SQLite::Database& database) {
  for (const char* const table : {"tournament", "games", "agents"})
    database.exec(fmt::format("CREATE TEMP TABLE old_{0} AS SELECT * FROM {0}; DROP TABLE {0}", table));
  database.exec(plan_tables);
  database.exec(R"(
INSERT INTO tournament SELECT *, ifnull((SELECT build FROM runs ORDER BY id DESC), 'unknown'), NULL FROM old_tournament;
INSERT INTO games SELECT *, (SELECT build FROM tournament), NULL FROM old_games;
INSERT INTO agents SELECT *, (SELECT build FROM tournament) FROM old_agents;
DROP TABLE old_tournament; DROP TABLE old_games; DROP TABLE old_agents; DROP VIEW IF EXISTS results;
)");
}

// Version 3 adds what ran, and tells apart the pairings that differ only in a game's own network. A new
// database is made as version 2 and then takes this step too.
void migrate_version_2(SQLite::Database& database) {
  database.exec(R"(
DROP VIEW IF EXISTS results; DROP VIEW IF EXISTS all_results;
CREATE TABLE machines (id INTEGER PRIMARY KEY, description TEXT UNIQUE);
ALTER TABLE games ADD COLUMN details TEXT;
ALTER TABLE agents ADD COLUMN details TEXT;
ALTER TABLE matches ADD COLUMN log TEXT;
ALTER TABLE matches ADD COLUMN started TEXT;
ALTER TABLE matches ADD COLUMN duration REAL;
ALTER TABLE matches ADD COLUMN machine INTEGER REFERENCES machines;
CREATE TEMP TABLE old_pairings AS SELECT * FROM pairings;
DROP TABLE pairings;
CREATE TABLE pairings (id INTEGER PRIMARY KEY, position INTEGER, game INTEGER REFERENCES games, lineup TEXT,
  challenger INTEGER REFERENCES agents, planned INTEGER, network TEXT, UNIQUE (game, lineup, network));
INSERT INTO pairings SELECT *, '' FROM old_pairings;
DROP TABLE old_pairings;
)");
}

}  // namespace

int version_of(SQLite::Database& database, const std::string& name) {
  const std::int64_t application = Query(database, "PRAGMA application_id").number();
  if (application == 0 && Query(database, "SELECT count(*) FROM sqlite_schema").number() == 0) return 0;
  const int version = database.execAndGet("PRAGMA user_version").getInt();
  if (application != application_id || version < 1)
    throw InputError(fmt::format("{} is not a tournament database", name));
  if (version > database_version) {
    throw InputError(
        fmt::format("{} has format {}, but this Ludex reads only up to {}", name, version, database_version));
  }
  return version;
}

void upgrade(SQLite::Database& database, int version) {
  if (version == database_version) return;
  if (version == 0) {
    database.exec(plan_tables);
    database.exec(other_tables);
  }
  if (version == 1) migrate_version_1(database);
  migrate_version_2(database);
  database.exec(views);
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, database_version));
}

}  // namespace ludex::tournament
