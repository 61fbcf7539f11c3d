#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ludex::tournament {

// A statement that takes and gives whole rows, with any kind of integer, and with optionals for NULL.
class Query : public SQLite::Statement {
 public:
  using Statement::Statement;

  // Starts it again with these values for its ?s.
  Query& with(const auto&... values) {
    reset();
    int place = 0;
    (put(++place, values), ...);
    return *this;
  }

  // Reads the next row, if there is one.
  bool next(auto&... values) {
    if (!executeStep()) return false;
    int column = 0;
    (take(getColumn(column++), values), ...);
    return true;
  }

  // Runs it to its end, and returns the number in its last row.
  std::int64_t number() {
    std::int64_t last = 0;
    while (next(last)) continue;
    return last;
  }

 private:
  void put(int place, std::integral auto value) { bind(place, static_cast<std::int64_t>(value)); }
  void put(int place, double value) { bind(place, value); }
  void put(int place, std::string_view value) { bind(place, std::string(value)); }
  template <class Value>
  void put(int place, const std::optional<Value>& value) {
    value ? put(place, *value) : bind(place);
  }

  template <std::integral Integer>
  static void take(const SQLite::Column& column, Integer& value) {
    value = static_cast<Integer>(column.getInt64());
  }
  static void take(const SQLite::Column& column, double& value) { value = column.getDouble(); }
  static void take(const SQLite::Column& column, std::string& value) { value = column.getString(); }
  template <class Value>
  static void take(const SQLite::Column& column, std::optional<Value>& value) {
    column.isNull() ? value.reset() : take(column, value.emplace());
  }
};

}  // namespace ludex::tournament
