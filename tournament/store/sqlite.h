#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// As much of SQLite as the store needs. Every failure is an InputError that names the file.
namespace ludex::tournament {

class Database {
 public:
  Database(std::filesystem::path path, bool may_create);

  // Any number of statements, without values or results.
  void execute(const char* sql);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  friend class Statement;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(const Database& database, const char* sql);

  // Starts it again with these values for its ?s.
  template <class... Values>
  Statement& with(const Values&... values) {
    restart();
    [[maybe_unused]] int place = 0;
    (bind(++place, values), ...);
    return *this;
  }
  // Moves to the next row, if there is one.
  bool next();
  // Runs it to its end, and returns the first column of its last row, or 0.
  std::int64_t run();

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::uint64_t count(int column) const { return static_cast<std::uint64_t>(integer(column)); }
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  void restart();
  void bind(int place, std::string_view value);
  void bind(int place, double value);
  void bind_integer(int place, std::int64_t value);
  void bind(int place, std::integral auto value) { bind_integer(place, static_cast<std::int64_t>(value)); }
  template <class Value>
  void bind(int place, const std::optional<Value>& value) {
    if (value) bind(place, *value);
  }

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace ludex::tournament
