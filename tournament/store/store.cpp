#include "tournament/store/store.h"

#include <SQLiteCpp/Backup.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/assert.h"
#include "base/build.h"
#include "base/errors.h"
#include "tournament/store/schema.h"

namespace ludex::tournament {
namespace {

// `cause` is the system's error number.
std::string explained(const SQLite::Exception& error, int cause, const std::string& name) {
  const int code = error.getErrorCode();
  const std::string system_says = std::generic_category().message(cause);
  const bool of_the_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  if (code == SQLITE_FULL || (of_the_system && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))) {
    return fmt::format(
        "cannot write {}: the disk is full{}. The matches stored so far are safe; make room and run "
        "the same command again",
        name, code == SQLITE_FULL ? "" : " or a limit was reached (" + system_says + ")");
  }
  if (error.getExtendedErrorCode() == SQLITE_READONLY_DIRECTORY)
    return fmt::format("cannot write the journal of {} in its folder: Permission denied", name);
  if (code == SQLITE_NOTADB) return fmt::format("{} is not a tournament database", name);
  if (code == SQLITE_CANTOPEN) return fmt::format("cannot open {}: {}", name, system_says);
  return fmt::format("cannot use {}: {}", name, error.what());
}

// SQLite keeps a database without a name in a temporary file.
SQLite::Database upgraded_copy(SQLite::Database& original, int version) {
  SQLite::Database copy("", SQLite::OPEN_READWRITE);
  SQLite::Backup(copy, original).executeStep();
  upgrade(copy, version);
  return copy;
}

}  // namespace

bool is_database(const std::filesystem::path& path) {
  std::error_code ignored;
  try {
    return is_regular_file(path, ignored) && SQLite::Database::isUnencrypted(path);
  } catch (const SQLite::Exception&) {
    return false;
  }
}

Store::Store(const std::filesystem::path& path, const std::optional<std::string>& build) : path_(path) {
  guarded([&] {
    open();
    database_->exec("BEGIN");
    const int version = version_of(*database_, path_);
    if (version == 0) throw InputError(fmt::format("{} holds no tournament yet", path_.string()));
    if (version < database_version) {
      database_ = upgraded_copy(*database_, version);
      database_->exec("BEGIN");
    }
    choose_build(build);
    std::optional<StoredPlan> stored = load_plan(*database_, build_);
    if (!stored)
      throw InputError(
          fmt::format("{} is damaged: a pairing does not fit its game and agents", path_.string()));
    stored_ = std::move(*stored);
    count_the_rest();
    last_row_ = Query(*database_, "SELECT max(rowid) FROM matches").number();
    database_->exec("COMMIT");
  });
}

// The default journal is kept, since a write-ahead log does not work on a cluster's shared disk.
Store::Store(const std::filesystem::path& path, const Plan& plan, const std::optional<std::string>& build,
             std::vector<std::string>& notices)
    : path_(path), lock_(std::in_place, path), build_(program_build()) {
  guarded([&] {
    open();
    begin();
    upgrade(*database_, version_of(*database_, path_));
    if (build && *build != build_) choose_build(build);
    for (const std::string& change : changes_in(plan, *database_, build_)) {
      if (build_ != program_build())
        throw InputError(fmt::format("cannot go on with the matches of build {}, since {}", build_, change));
      notices.push_back(change + ", so its earlier matches are set aside");
    }
    const bool is_new =
        Query(*database_, "SELECT count(*) FROM games WHERE build = ?").with(build_).number() == 0;
    stored_ = save_plan(plan, *database_, build_);
    count_the_rest();
    commit();
    if (is_new && !other_builds_.empty()) {
      notices.push_back(
          fmt::format("the matches in {} were played by another build of Ludex, so they are set aside and "
                      "build {} plays its own",
                      path_.string(), build_));
    }
    add_match_.emplace(*database_,
                       "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    add_seat_.emplace(*database_, "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  });
}

void Store::guarded(const std::function<void()>& action) const {
  try {
    action();
  } catch (const SQLite::Exception& error) {
    const int last_errno = errno;
    const int recorded = database_ ? sqlite3_system_errno(database_->getHandle()) : 0;
    throw InputError(explained(error, recorded != 0 ? recorded : last_errno, path_));
  }
}

void Store::open() {
  // A query by another program may hold up a commit.
  constexpr int patience_ms = 600'000;
  // Even a reader asks to write, since it may have to undo the half-done commit of a run that was killed. An
  // absolute path is never taken for :memory: or a URI.
  database_.emplace(std::filesystem::absolute(path_).c_str(), SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                    patience_ms);
}

void Store::choose_build(const std::optional<std::string>& wanted) {
  std::vector<std::string> builds;
  Query rows(*database_, "SELECT build FROM tournament ORDER BY id");
  for (std::string build; rows.next(build);) builds.push_back(build);
  if (builds.empty()) throw InputError(fmt::format("{} holds no tournament yet", path_.string()));
  build_ = wanted.value_or(builds.back());
  if (std::ranges::count(builds, build_) == 0) {
    throw UsageError(fmt::format("{} has no tournament of the build '{}'; it has {}", path_.string(), build_,
                                 fmt::join(builds, ", ")));
  }
}

void Store::count_the_rest() {
  Query rows(
      *database_,
      "SELECT build, pairings.position IS NULL, count(*) FROM pairings JOIN games ON games.id = game "
      "JOIN matches ON pairing = pairings.id WHERE pairings.position IS NULL OR build <> ? GROUP BY 1, 2");
  std::string build;
  bool is_outdated = false;
  std::uint64_t matches = 0;
  for (rows.with(build_); rows.next(build, is_outdated, matches);)
    (is_outdated ? outdated_ : other_builds_[build]) += matches;
}

void Store::begin() {
  LUDEX_ASSERT(lock_.has_value());
  if (!std::exchange(writing_, true)) database_->exec("BEGIN IMMEDIATE");
}

void Store::commit() {
  if (std::exchange(writing_, false)) guarded([&] { database_->exec("COMMIT"); });
}

std::int64_t Store::machine_id(const std::string& description) {
  if (const auto known = machines_.find(description); known != machines_.end()) return known->second;
  Query save(
      *database_,
      "INSERT INTO machines VALUES (NULL, ?1) ON CONFLICT DO UPDATE SET description = ?1 RETURNING id");
  return machines_[description] = save.with(description).number();
}

void Store::add(const MatchResult& result) {
  guarded([&] {
    begin();
    if (!run_) {
      run_ = Query(*database_, "INSERT INTO runs VALUES (NULL, datetime('now'), ?, ?) RETURNING id")
                 .with(program_version(), program_build())
                 .number();
    }
    const std::int64_t pairing = stored_.pairings[result.id.pairing];
    add_match_
        ->with(pairing, result.id.number, *run_, result.seed, name_of(result.status), result.forfeit,
               result.detail, result.first_mover, result.steps, result.decisions, result.choices,
               result.moves, result.log, result.started, result.seconds, machine_id(result.machine))
        .exec();
    for (std::size_t index = 0; index < result.seats.size(); ++index) {
      const SeatResult& seat = result.seats[index];
      add_seat_
          ->with(pairing, result.id.number, index, stored_.agents[seat.agent],
                 result.is_void() ? std::nullopt : std::optional(seat.goal), seat.score, seat.moves,
                 seat.seconds, seat.slowest, seat.nodes, seat.playouts, seat.substituted)
          .exec();
    }
  });
}

void Store::forget_failures() {
  guarded([&] {
    begin();
    const std::string failed = fmt::format("FROM matches WHERE status <> 'played' AND pairing IN ({})",
                                           fmt::join(stored_.pairings, ","));
    database_->exec(fmt::format(
        "DELETE FROM seats WHERE (pairing, number) IN (SELECT pairing, number {0}); DELETE {0}", failed));
    commit();
  });
}

std::vector<MatchRange> Store::missing(std::size_t pairing) const {
  const std::uint64_t planned = plan().pairings[pairing].matches;
  std::vector<MatchRange> gaps;
  std::uint64_t expected = 0;
  guarded([&] {
    Query rows(*database_, "SELECT number FROM matches WHERE pairing = ? AND number < ? ORDER BY number");
    rows.with(stored_.pairings[pairing], planned);
    for (std::uint64_t number = 0; rows.next(number); expected = number + 1) {
      if (number > expected) gaps.push_back({expected, number});
    }
  });
  if (expected < planned) gaps.push_back({expected, planned});
  return gaps;
}

std::vector<MatchResult> Store::read_page(std::size_t pairing, MatchRange range) const {
  Query matches(
      *database_,
      "SELECT number, seed, status, forfeit, detail, first_mover, steps, decisions, choices, moves, build, "
      "log, matches.started, duration, description "
      "FROM matches LEFT JOIN runs ON runs.id = run LEFT JOIN machines ON machines.id = machine "
      "WHERE pairing = ? AND number >= ? AND number < ? AND +matches.rowid <= ? ORDER BY number LIMIT 256");
  Query seats(*database_,
              "SELECT goal, score, moves, seconds, slowest, nodes, playouts, substituted FROM seats "
              "WHERE pairing = ? AND number = ? ORDER BY seat");
  const Pairing& planned = plan().pairings[pairing];
  std::vector<MatchResult> page;
  MatchResult match{{pairing, 0}};
  std::string status;
  matches.with(stored_.pairings[pairing], range.first, range.end, last_row_);
  while (matches.next(match.id.number, match.seed, status, match.forfeit, match.detail, match.first_mover,
                      match.steps, match.decisions, match.choices, match.moves, match.build, match.log,
                      match.started, match.seconds, match.machine)) {
    const auto known = std::ranges::find(status_names, status);
    match.status = static_cast<MatchStatus>(known - status_names.begin());
    bool is_whole = known != status_names.end() && match.forfeit.value_or(0) < planned.round_size() &&
                    match.first_mover.value_or(0) < planned.round_size();
    match.seats.clear();
    seats.with(stored_.pairings[pairing], match.id.number);
    for (const std::size_t agent : planned.seating(match.id.number)) {
      SeatResult& seat = match.seats.emplace_back(SeatResult{agent});
      is_whole = is_whole && seats.next(seat.goal, seat.score, seat.moves, seat.seconds, seat.slowest,
                                        seat.nodes, seat.playouts, seat.substituted);
    }
    if (!is_whole) {
      throw InputError(fmt::format("{} is damaged: match {} of pairing {} is incomplete", path_.string(),
                                   match.id.number, stored_.pairings[pairing]));
    }
    page.push_back(match);
  }
  return page;
}

StoredRecord Store::record(const RowId& id) const {
  StoredRecord record;
  guarded([&] {
    Query row(*database_,
              "SELECT name, definition, details, moves FROM matches JOIN pairings ON pairings.id = pairing "
              "JOIN games ON games.id = game WHERE pairing = ? AND number = ?");
    std::string definition;
    std::string details;
    if (!row.with(id.pairing, id.match).next(record.game.name, definition, details, record.moves))
      throw InputError(fmt::format("{} has no match {}", path_.string(), id.text()));
    record.game.definition = properties_in(definition);
    record.game.details = properties_in(details);
  });
  return record;
}

MatchResult Store::match(const RowId& id) const {
  const auto pairing = std::ranges::find(stored_.pairings, id.pairing);
  std::vector<MatchResult> page;
  if (pairing != stored_.pairings.end())
    guarded([&] { page = read_page(pairing - stored_.pairings.begin(), {id.match, id.match + 1}); });
  if (page.empty())
    throw InputError(
        fmt::format("{} has no match {} that counts for the build {}", path_.string(), id.text(), build_));
  return page.front();
}

// A page at a time, since a visit may wait on a pager, and a tournament cannot commit while a query runs.
void Store::read(std::size_t pairing, const std::function<bool(const MatchResult&)>& visit,
                 MatchRange range) const {
  for (std::vector<MatchResult> page;; range.first = page.back().id.number + 1) {
    guarded([&] { page = read_page(pairing, range); });
    if (page.empty() || !std::ranges::all_of(page, visit)) return;
  }
}

}  // namespace ludex::tournament
