#pragma once

#include <functional>
#include <limits>
#include <map>

#include "tournament/match_result.h"
#include "tournament/store/stored_plan.h"

namespace ludex::tournament {

// Match numbers from `first` up to but not including `end`.
struct MatchRange {
  std::uint64_t first = 0;
  std::uint64_t end = std::numeric_limits<std::int64_t>::max();
};

// A tournament's results, in SQLite. Whenever the process dies, a match is in the file whole or not at all.
// Every call may throw InputError.
class Store {
 public:
  // For reading. It sees the file as it was at this moment.
  explicit Store(const std::filesystem::path& path);
  // For playing, by one process at a time. Matches of earlier plans that are no part of this one are kept,
  // but no longer read.
  Store(const std::filesystem::path& path, const Plan& plan, std::vector<std::string>& notices);

  [[nodiscard]] const Plan& plan() const { return stored_.plan; }

  // It lasts from the next commit.
  void add(const MatchResult& result);
  void commit();
  // Removes the plan's matches that broke off, and returns how many.
  std::uint64_t forget_failures();

  // The planned matches that are not stored.
  [[nodiscard]] std::vector<MatchRange> missing(std::size_t pairing) const;
  // In the order of their numbers, until `visit` returns false.
  void read(std::size_t pairing, const std::function<bool(const MatchResult&)>& visit,
            MatchRange range = {}) const;
  [[nodiscard]] std::uint64_t matches_set_aside() const;
  // How many different builds of Ludex played the plan's matches.
  [[nodiscard]] std::uint64_t builds() const;

 private:
  // Closing any descriptor of a file drops SQLite's locks on it, so this must outlive the database.
  class WriterLock {
   public:
    WriterLock() = default;
    WriterLock(const WriterLock&) = delete;
    WriterLock& operator=(const WriterLock&) = delete;
    ~WriterLock();

    void take(const std::filesystem::path& path);

   private:
    int descriptor_ = -1;
  };

  void begin();

  WriterLock lock_;
  Database database_;
  StoredPlan stored_;
  std::optional<Statement> add_match_;
  std::optional<Statement> add_seat_;
  std::optional<std::int64_t> run_;
  bool writing_ = false;
};

}  // namespace ludex::tournament
