#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "interpreter/state.h"

namespace SQLite {
class Database;
}

namespace ludex::web {

using Assignments = std::map<std::string, std::string>;

// Rules that were edited or opened in the page.
struct RuleDraft {
  std::string text;
  std::string original;  // before the edits
};

// How a match was started.
struct MatchSettings {
  std::string game;  // the path of the rule file, or the name of one that was opened in the page
  std::string text;
  std::string whole_text;  // with the files that it included then
  Assignments parameters;
  std::vector<std::string> seats;
  Assignments setups;
  double seconds = 1;
  std::uint64_t seed = 0;
  std::string command_line;  // the --set and --setup that the server had for this game
};

// How far it has come.
struct MatchProgress {
  std::string moves;  // a MOVES file
  std::size_t step = 0;
  std::size_t length = 0;
  std::optional<Role> viewer = {};
  bool keeps_secrets = false;
  bool played = false;  // a person has made a move in it here

  friend bool operator==(const MatchProgress&, const MatchProgress&) = default;
};

struct StoredMatch {
  MatchSettings settings;
  MatchProgress progress;
};

struct MatchListing {
  std::string id;
  std::string started;  // the local time
  std::size_t length = 0;
  bool played = false;
};

// What people have made in the page, in an SQLite file that outlasts the server. Threads and servers may
// share it. Every call throws InputError if the file cannot be read or written.
class WorkStore {
 public:
  // A new file is for its owner alone, since it holds rules and hidden cards. With no path, it is in memory.
  explicit WorkStore(const std::filesystem::path& file);
  WorkStore(const WorkStore&) = delete;
  WorkStore& operator=(const WorkStore&) = delete;
  ~WorkStore();

  [[nodiscard]] std::optional<RuleDraft> draft(const std::string& game) const;
  [[nodiscard]] std::vector<std::string> games_with_drafts() const;
  // With no draft, it removes the one that is there. It does nothing, and returns false, if that one's text
  // is not `expected`, as when another tab has changed it.
  bool put_draft(const std::string& game, const std::optional<RuleDraft>& draft,
                 const std::optional<std::string>& expected);

  [[nodiscard]] std::optional<StoredMatch> match(const std::string& id) const;
  // The one that was last added or resumed comes first.
  [[nodiscard]] std::vector<MatchListing> matches_of(const std::string& game) const;
  void add_match(const std::string& id, const StoredMatch& match);
  // It does nothing if the stored moves are not those expected, as when another server has played on.
  void put_progress(const std::string& id, const MatchProgress& progress, const std::string& expected_moves);
  void mark_resumed(const std::string& id);
  void remove_match(const std::string& id);

  // What a command of the lab last found for the game, as JSON.
  [[nodiscard]] std::optional<std::string> result(const std::string& game, const std::string& command) const;
  void put_result(const std::string& game, const std::string& command, const std::string& result);
  void remove_results(const std::string& game);

 private:
  template <class Work>
  auto with_database(const Work& work) const;
  template <class... Values>
  void execute(const char* sql, const Values&... values);

  std::filesystem::path file_;
  mutable std::mutex in_use_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace ludex::web
