#include "tournament/store/store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <utility>

#include "base/build.h"
#include "base/digest.h"
#include "base/errors.h"

namespace ludex::tournament {

Store::WriterLock::~WriterLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void Store::WriterLock::take(const std::filesystem::path& path) {
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  // SQLite's own locks are on bytes far from the first.
  struct flock first_byte {};
  first_byte.l_type = F_WRLCK;
  first_byte.l_len = 1;
  // A run that was just killed may take a moment to let go. Where there are no locks, we do without.
  constexpr int tries = 50;
  for (int tried = 0; ::fcntl(descriptor_, F_OFD_SETLK, &first_byte) != 0 && errno == EAGAIN; ++tried) {
    if (tried == tries) throw InputError(fmt::format("another tournament is playing into {}", path.string()));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Store::Store(const std::filesystem::path& path) : database_(path, false) {
  database_.execute("BEGIN");
  check_format(database_, false);
  stored_ = load_plan(database_);
}

// The default journal is kept, since a write-ahead log does not work on a cluster's shared disk.
Store::Store(const std::filesystem::path& path, const Plan& plan, std::vector<std::string>& notices)
    : database_(path, true) {
  lock_.take(path);
  begin();
  check_format(database_, true);
  stored_ = save_plan(database_, plan, notices);
  commit();
  add_match_.emplace(database_, "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  add_seat_.emplace(database_, "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
}

void Store::begin() {
  if (!std::exchange(writing_, true)) database_.execute("BEGIN IMMEDIATE");
}

void Store::commit() {
  if (std::exchange(writing_, false)) database_.execute("COMMIT");
}

void Store::add(const MatchResult& result) {
  begin();
  if (!run_) {
    run_ = Statement(database_, "INSERT INTO runs VALUES (NULL, datetime('now'), ?, ?) RETURNING id")
               .with(program_version(), program_build())
               .run();
  }
  const std::int64_t pairing = stored_.pairings[result.id.pairing];
  add_match_
      ->with(pairing, result.id.number, *run_, result.seed,
             status_names[static_cast<std::size_t>(result.status)], result.forfeit, result.detail,
             result.first_mover, result.steps, result.decisions, result.choices, result.moves)
      .run();
  for (std::size_t index = 0; index < result.seats.size(); ++index) {
    const SeatResult& seat = result.seats[index];
    add_seat_
        ->with(pairing, result.id.number, index, stored_.agents[seat.agent],
               result.is_void() ? std::nullopt : std::optional(seat.goal), seat.score, seat.moves,
               seat.seconds, seat.slowest, seat.nodes, seat.playouts, seat.substituted)
        .run();
  }
}

std::uint64_t Store::forget_failures() {
  const std::string failed =
      "FROM matches WHERE status <> 'played' AND pairing IN (SELECT id FROM pairings WHERE position IS NOT "
      "NULL)";
  begin();
  database_.execute(
      fmt::format("DELETE FROM seats WHERE (pairing, number) IN (SELECT pairing, number {0}); DELETE {0}",
                  failed)
          .c_str());
  const std::int64_t removed = Statement(database_, "SELECT changes()").run();
  commit();
  return static_cast<std::uint64_t>(removed);
}

std::vector<MatchRange> Store::missing(std::size_t pairing) const {
  const std::uint64_t planned = plan().pairings[pairing].matches;
  std::vector<MatchRange> gaps;
  std::uint64_t expected = 0;
  Statement row(database_, "SELECT number FROM matches WHERE pairing = ? AND number < ? ORDER BY number");
  for (row.with(stored_.pairings[pairing], planned); row.next(); expected = row.count(0) + 1) {
    if (row.count(0) > expected) gaps.push_back({expected, row.count(0)});
  }
  if (expected < planned) gaps.push_back({expected, planned});
  return gaps;
}

void Store::read(std::size_t pairing, const std::function<bool(const MatchResult&)>& visit,
                 MatchRange range) const {
  Statement match(
      database_,
      "SELECT number, seed, status, forfeit, detail, first_mover, steps, decisions, choices, moves "
      "FROM matches WHERE pairing = ? AND number >= ? AND number < ? ORDER BY number");
  Statement seat(database_,
                 "SELECT number, goal, score, moves, seconds, slowest, nodes, playouts, substituted "
                 "FROM seats WHERE pairing = ? AND number >= ? ORDER BY number, seat");
  match.with(stored_.pairings[pairing], range.first, range.end);
  seat.with(stored_.pairings[pairing], range.first);
  const Pairing& planned = plan().pairings[pairing];
  while (match.next()) {
    const auto damaged = [&] {
      return InputError(fmt::format("{} is damaged: match {} of pairing {} is incomplete",
                                    database_.path().string(), match.count(0), stored_.pairings[pairing]));
    };
    const auto seat_in = [&](int column) -> std::optional<std::size_t> {
      if (match.is_null(column)) return std::nullopt;
      if (match.count(column) >= planned.round_size()) throw damaged();
      return match.count(column);
    };
    const auto status = std::ranges::find(status_names, match.text(2));
    if (status == status_names.end()) throw damaged();
    MatchResult result{{pairing, match.count(0)},
                       match.count(1),
                       static_cast<MatchStatus>(status - status_names.begin()),
                       seat_in(3),
                       match.text(4),
                       seat_in(5),
                       match.count(6),
                       match.count(7),
                       match.count(8),
                       {},
                       match.text(9)};
    for (const std::size_t agent : planned.seating(result.id.number)) {
      if (!seat.next() || seat.count(0) != result.id.number) throw damaged();
      const auto score =
          seat.is_null(2) ? std::nullopt : std::optional(static_cast<std::int32_t>(seat.integer(2)));
      result.seats.push_back({agent, static_cast<int>(seat.integer(1)), score, seat.count(3), seat.real(4),
                              seat.real(5), seat.count(6), seat.count(7), seat.count(8)});
    }
    if (!visit(result)) return;
  }
}

std::uint64_t Store::matches_set_aside() const {
  return static_cast<std::uint64_t>(Statement(database_,
                                              "SELECT count(*) FROM matches WHERE pairing IN "
                                              "(SELECT id FROM pairings WHERE position IS NULL)")
                                        .run());
}

std::uint64_t Store::builds() const {
  if (Statement(database_, "SELECT count(DISTINCT build) FROM runs").run() < 2) return 1;
  return static_cast<std::uint64_t>(
      Statement(database_,
                "SELECT count(DISTINCT build) FROM runs WHERE id IN (SELECT run FROM matches WHERE "
                "pairing IN (SELECT id FROM pairings WHERE position IS NOT NULL))")
          .run());
}

}  // namespace ludex::tournament
