#include "ui/web/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <nlohmann/json.hpp>

#include "base/errors.h"

namespace ludex::web {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatchSettings, game, text, whole_text, parameters, seats, setups, seconds,
                                   seed, command_line)

namespace {

constexpr int store_application_id = 0x4C78'5762;  // "LxWb"
constexpr int store_version = 1;
constexpr int milliseconds_to_wait_for_a_lock = 10'000;

constexpr const char* store_schema = R"(
  CREATE TABLE drafts (game TEXT PRIMARY KEY, text TEXT NOT NULL, original TEXT NOT NULL);
  CREATE TABLE matches (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, recency INTEGER NOT NULL, started TEXT NOT NULL,
    step INTEGER NOT NULL, length INTEGER NOT NULL, viewer INTEGER NOT NULL,
    keeps_secrets INTEGER NOT NULL, played INTEGER NOT NULL, moves TEXT NOT NULL, settings TEXT NOT NULL);
  CREATE INDEX matches_by_game ON matches (game, recency);)";
// A store may lack it, and a build that does not know it passes over it, so it needs no new version.
constexpr const char* results_schema = R"(
  CREATE TABLE IF NOT EXISTS results (
    game TEXT NOT NULL, command TEXT NOT NULL, result TEXT NOT NULL, PRIMARY KEY (game, command)))";

// SQLite would make a new one readable by all, and open a read-only one in silence. Its journal takes the
// same mode.
void ensure_writable_file(const std::filesystem::path& file) {
  std::error_code failure;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), failure);
  if (failure) throw std::system_error(failure);
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  close(descriptor);
}

void create_or_check_schema(SQLite::Database& database) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  const auto number = [&](const char* sql) { return database.execAndGet(sql).getInt(); };
  if (number("SELECT count(*) FROM sqlite_master") == 0)
    database.exec(fmt::format("{} PRAGMA application_id = {}", store_schema, store_application_id));
  if (number("PRAGMA application_id") != store_application_id)
    throw std::runtime_error("it is a database of another kind");
  if (number("PRAGMA user_version") > store_version)
    throw std::runtime_error("a later version of Ludex wrote it");
  database.exec(results_schema);
  // Written every time, so that a folder that cannot take the journal is found before anyone plays.
  database.exec(fmt::format("PRAGMA user_version = {}", store_version));
  transaction.commit();
}

std::int64_t as_column(std::size_t number) { return static_cast<std::int64_t>(number); }
std::int64_t as_column(std::optional<Role> role) { return role ? static_cast<std::int64_t>(*role) : -1; }
std::size_t size_in(const SQLite::Column& column) { return static_cast<std::size_t>(column.getInt64()); }

}  // namespace

template <class Work>
auto WorkStore::with_database(const Work& work) const {
  const std::scoped_lock lock(in_use_);
  try {
    return work();
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("cannot keep matches and edits in {}: {}; --store names another file",
                                 file_.string(), error.what()));
  }
}

template <class... Values>
void WorkStore::execute(const char* sql, const Values&... values) {
  with_database([&] {
    SQLite::Statement statement(*database_, sql);
    SQLite::bind(statement, values...);
    statement.exec();
  });
}

WorkStore::WorkStore(const std::filesystem::path& file) : file_(file) {
  with_database([&] {
    if (!file.empty()) ensure_writable_file(file);
    database_ = std::make_unique<SQLite::Database>(
        file.empty() ? ":memory:" : std::filesystem::absolute(file).string(), SQLite::OPEN_READWRITE,
        milliseconds_to_wait_for_a_lock);
    create_or_check_schema(*database_);
  });
}

WorkStore::~WorkStore() = default;

std::optional<RuleDraft> WorkStore::draft(const std::string& game) const {
  return with_database([&]() -> std::optional<RuleDraft> {
    SQLite::Statement row(*database_, "SELECT text, original FROM drafts WHERE game = ?");
    row.bind(1, game);
    if (!row.executeStep()) return std::nullopt;
    return RuleDraft{row.getColumn(0).getString(), row.getColumn(1).getString()};
  });
}

std::vector<std::string> WorkStore::games_with_drafts() const {
  return with_database([&] {
    std::vector<std::string> games;
    for (SQLite::Statement row(*database_, "SELECT game FROM drafts ORDER BY game"); row.executeStep();)
      games.push_back(row.getColumn(0).getString());
    return games;
  });
}

bool WorkStore::put_draft(const std::string& game, const std::optional<RuleDraft>& draft,
                          const std::optional<std::string>& expected) {
  return with_database([&] {
    SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
    SQLite::Statement old(*database_, "DELETE FROM drafts WHERE game = ? RETURNING text");
    old.bind(1, game);
    while (old.executeStep()) {
      if (expected && old.getColumn(0).getString() != *expected) return false;
    }
    if (draft) {
      SQLite::Statement insert(*database_, "INSERT INTO drafts VALUES (?, ?, ?)");
      SQLite::bind(insert, game, draft->text, draft->original);
      insert.exec();
    }
    transaction.commit();
    return true;
  });
}

std::optional<StoredMatch> WorkStore::match(const std::string& id) const {
  return with_database([&]() -> std::optional<StoredMatch> {
    SQLite::Statement row(
        *database_,
        "SELECT settings, moves, step, length, viewer, keeps_secrets, played FROM matches WHERE id = ?");
    row.bind(1, id);
    if (!row.executeStep()) return std::nullopt;
    const int viewer = row.getColumn(4).getInt();
    return StoredMatch{nlohmann::json::parse(row.getColumn(0).getString()).get<MatchSettings>(),
                       {row.getColumn(1).getString(), size_in(row.getColumn(2)), size_in(row.getColumn(3)),
                        viewer < 0 ? std::nullopt : std::optional(static_cast<Role>(viewer)),
                        row.getColumn(5).getInt() != 0, row.getColumn(6).getInt() != 0}};
  });
}

std::vector<MatchListing> WorkStore::matches_of(const std::string& game) const {
  return with_database([&] {
    SQLite::Statement row(*database_,
                          "SELECT id, strftime('%Y-%m-%d %H:%M', started, 'localtime'), length, played "
                          "FROM matches WHERE game = ? ORDER BY recency DESC");
    row.bind(1, game);
    std::vector<MatchListing> matches;
    while (row.executeStep()) {
      matches.push_back({row.getColumn(0).getString(), row.getColumn(1).getString(),
                         size_in(row.getColumn(2)), row.getColumn(3).getInt() != 0});
    }
    return matches;
  });
}

void WorkStore::add_match(const std::string& id, const StoredMatch& match) {
  const MatchProgress& progress = match.progress;
  execute(
      "INSERT INTO matches VALUES (?1, ?2, (SELECT ifnull(max(recency), 0) + 1 FROM matches WHERE game = ?2),"
      " datetime(), ?, ?, ?, ?, ?, ?, ?)",
      id, match.settings.game, as_column(progress.step), as_column(progress.length),
      as_column(progress.viewer), progress.keeps_secrets, progress.played, progress.moves,
      nlohmann::json(match.settings).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void WorkStore::put_progress(const std::string& id, const MatchProgress& progress,
                             const std::string& expected_moves) {
  execute(
      "UPDATE matches SET (step, length, viewer, keeps_secrets, played, moves) = (?, ?, ?, ?, ?, ?) "
      "WHERE id = ? AND moves = ?",
      as_column(progress.step), as_column(progress.length), as_column(progress.viewer),
      progress.keeps_secrets, progress.played, progress.moves, id, expected_moves);
}

void WorkStore::mark_resumed(const std::string& id) {
  execute("UPDATE matches SET recency = (SELECT max(recency) + 1 FROM matches) WHERE id = ?", id);
}

void WorkStore::remove_match(const std::string& id) { execute("DELETE FROM matches WHERE id = ?", id); }

std::optional<std::string> WorkStore::result(const std::string& game, const std::string& command) const {
  return with_database([&]() -> std::optional<std::string> {
    SQLite::Statement row(*database_, "SELECT result FROM results WHERE game = ? AND command = ?");
    SQLite::bind(row, game, command);
    if (!row.executeStep()) return std::nullopt;
    return row.getColumn(0).getString();
  });
}

void WorkStore::put_result(const std::string& game, const std::string& command, const std::string& result) {
  execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", game, command, result);
}

void WorkStore::remove_results(const std::string& game) {
  execute("DELETE FROM results WHERE game = ?", game);
}

}  // namespace ludex::web
