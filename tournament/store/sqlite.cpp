#include "tournament/store/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>
#include <system_error>

#include "base/errors.h"

namespace ludex::tournament {

Database::Database(std::filesystem::path path, bool may_create)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  // Even a reader asks to write, since it may have to undo the half-done commit of a run that was killed.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* opened = nullptr;
  // An absolute path is never taken for :memory: or a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail();
  // A long report holds up a running tournament's commit.
  constexpr int patience_ms = 600'000;
  sqlite3_busy_timeout(opened, patience_ms);
}

void Database::execute(const char* sql) {
  if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Database::fail() const {
  const int last_errno = errno;
  const int code = sqlite3_errcode(handle_.get());
  const int recorded = sqlite3_system_errno(handle_.get());
  const int cause = recorded != 0 ? recorded : last_errno;
  const std::string name = path_.string();
  const std::string system_says = std::generic_category().message(cause);
  if (code == SQLITE_NOTADB) throw InputError(fmt::format("{} is not a tournament database", name));
  const bool of_the_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  if (code == SQLITE_FULL || (of_the_system && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))) {
    throw InputError(fmt::format(
        "cannot write {}: the disk is full{}. The matches stored so far are safe; make room and run "
        "the same command again",
        name, code == SQLITE_FULL ? "" : " or a limit was reached (" + system_says + ")"));
  }
  if (code == SQLITE_CANTOPEN) throw InputError(fmt::format("cannot open {}: {}", name, system_says));
  throw InputError(fmt::format("cannot use {}: {}", name, sqlite3_errmsg(handle_.get())));
}

Statement::Statement(const Database& database, const char* sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(database.handle_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) database.fail();
  handle_.reset(prepared);
}

void Statement::restart() {
  sqlite3_reset(handle_.get());
  sqlite3_clear_bindings(handle_.get());
}

bool Statement::next() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

std::int64_t Statement::run() {
  std::int64_t last = 0;
  while (next()) last = integer(0);
  return last;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::text(int column) const {
  const auto* const bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::bind(int place, std::string_view value) {
  if (sqlite3_bind_text64(handle_.get(), place, value.empty() ? "" : value.data(), value.size(),
                          SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK)
    database_.fail();
}

void Statement::bind(int place, double value) { sqlite3_bind_double(handle_.get(), place, value); }

void Statement::bind_integer(int place, std::int64_t value) {
  sqlite3_bind_int64(handle_.get(), place, value);
}

}  // namespace ludex::tournament
