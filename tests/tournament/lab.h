#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tournament/store/query.h"

namespace ludex::test {

// A folder with one tournament file in it.
class Lab : public testing::Test {
 protected:
  Outcome attempt(const std::string& spec, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"tournament", folder.write("cup.toml", spec), "--json"});
    return run(options);
  }

  Json play(const std::string& spec, const std::vector<std::string>& options = {}) {
    last = attempt(spec, options);
    EXPECT_EQ(last.status, 0) << last.err;
    return last.status == 0 ? last.json() : Json::object();
  }

  std::string report(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"report", folder.path("cup.db")});
    last = run(options);
    EXPECT_EQ(last.status, 0) << last.err;
    return last.out;
  }

  // The first column of each row.
  std::vector<std::string> query(const std::string& sql, const std::string& database = "cup.db") {
    const SQLite::Database opened(folder.path(database), SQLite::OPEN_READWRITE);
    tournament::Query statement(opened, sql);
    std::vector<std::string> rows;
    for (std::string row; statement.next(row);) rows.push_back(row);
    return rows;
  }

  // All that a repeatable tournament must repeat.
  std::vector<std::string> everything(const std::string& database = "cup.db") {
    return query(
        "SELECT format('%s %d %s %s %d %s %d %s', game, number, role, agent, goal, status, seed, moves) "
        "FROM results ORDER BY 1",
        database);
  }

  // A shell script, which can be an `exec` agent.
  std::string write_program(const std::string& name, const std::string& text) {
    const std::string path = folder.write(name, "#!/bin/sh\n" + text);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  TemporaryFolder folder;
  Outcome last{};
};

// Each of `players` names a number at once, and that is its goal.
inline std::string naming_game(int players) {
  std::string rules = R"((init open) (number 0) (number 50) (number 100)
    (<= (legal ?r (name ?n)) (role ?r) (number ?n))
    (<= (next (named ?r ?n)) (does ?r (name ?n)))
    (<= terminal (not (true open)))
    (<= (goal ?r ?n) (true (named ?r ?n))))";
  for (int player = 1; player <= players; ++player) rules += " (role p" + std::to_string(player) + ")";
  return rules;
}

}  // namespace ludex::test
