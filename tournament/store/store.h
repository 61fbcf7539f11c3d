#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <map>

#include "tournament/match_result.h"
#include "tournament/store/row_id.h"
#include "tournament/store/stored_plan.h"
#include "tournament/store/writer_lock.h"

namespace ludex::tournament {

// Match numbers from `first` up to but not including `end`.
struct MatchRange {
  std::uint64_t first = 0;
  std::uint64_t end = std::numeric_limits<std::int64_t>::max();
};

// How many, by the label of a build of Ludex.
using MatchesByBuild = std::map<std::string, std::uint64_t>;

// What it takes to replay a match.
struct StoredRecord {
  PlannedGame game;  // without its seats
  std::string moves;
};

// By the file's first bytes.
bool is_database(const std::filesystem::path& path);

// The results of one build's tournament, in SQLite. Whenever the process dies, a match is in the file whole
// or not at all. Every call may throw InputError, and a `build` that the file lacks is a UsageError.
class Store {
 public:
  // For reading the matches that are stored by now, by default of the build that ran last. It leaves an older
  // format as it is, and holds no lock between calls.
  Store(const std::filesystem::path& path, const std::optional<std::string>& build);
  // For playing, by one process at a time: into this build's tournament, unless `build` names an earlier one.
  // Matches of earlier plans that are no part of this one are kept, but no longer read.
  Store(const std::filesystem::path& path, const Plan& plan, const std::optional<std::string>& build,
        std::vector<std::string>& notices);

  [[nodiscard]] const Plan& plan() const { return stored_.plan; }

  // It lasts from the next commit.
  void add(const MatchResult& result);
  void commit();
  // Removes the plan's matches that broke off.
  void forget_failures();

  // The planned matches that are not stored.
  [[nodiscard]] std::vector<MatchRange> missing(std::size_t pairing) const;
  // In the order of their numbers, until `visit` returns false. The file is not locked during a visit.
  void read(std::size_t pairing, const std::function<bool(const MatchResult&)>& visit,
            MatchRange range = {}) const;
  [[nodiscard]] RowId row_id(MatchId id) const { return {stored_.pairings[id.pairing], id.number}; }
  // Of this plan.
  [[nodiscard]] MatchResult match(const RowId& id) const;
  // Of any match in the file, whether it counts or not.
  [[nodiscard]] StoredRecord record(const RowId& id) const;
  // Those that count in the tournaments of other builds.
  [[nodiscard]] const MatchesByBuild& other_builds() const { return other_builds_; }
  // Those that count for no build, since their game, agents or pairing changed.
  [[nodiscard]] std::uint64_t outdated() const { return outdated_; }

 private:
  // Turns SQLite's exceptions into messages that name the file and the cause.
  void guarded(const std::function<void()>& action) const;
  void open();
  void begin();
  void choose_build(const std::optional<std::string>& wanted);
  void count_the_rest();
  std::int64_t machine_id(const std::string& description);
  [[nodiscard]] std::vector<MatchResult> read_page(std::size_t pairing, MatchRange range) const;

  std::filesystem::path path_;
  std::optional<WriterLock> lock_;
  std::optional<SQLite::Database> database_;
  std::string build_;
  StoredPlan stored_;
  MatchesByBuild other_builds_;
  std::uint64_t outdated_ = 0;
  std::int64_t last_row_ = std::numeric_limits<std::int64_t>::max();  // of the matches that it reads
  std::optional<Query> add_match_;
  std::optional<Query> add_seat_;
  std::optional<std::int64_t> run_;
  std::map<std::string, std::int64_t> machines_;
  bool writing_ = false;
};

}  // namespace ludex::tournament
