#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ludex::tournament {

struct MatchId {
  std::size_t pairing = 0;
  std::uint64_t number = 0;  // from 0, within the pairing

  void serialize(auto& archive) { archive(pairing, number); }
};

enum class MatchStatus : std::uint8_t { played, crash, timeout, illegal, error, rule_fault };
// As they are stored.
inline constexpr std::array<std::string_view, 6> status_names = {"played",  "crash", "timeout",
                                                                 "illegal", "error", "rule_fault"};

inline std::string_view name_of(MatchStatus status) { return status_names[static_cast<std::size_t>(status)]; }

struct SeatResult {
  std::size_t agent = 0;
  int goal = 0;
  std::optional<std::int32_t> score = {};
  // Those that it thought about, which leaves out the opening and forced moves.
  std::uint64_t moves = 0;
  double seconds = 0;
  double slowest = 0;  // of one move, in seconds; 0 for an agent that the referee asks itself
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::uint64_t substituted = 0;

  void serialize(auto& archive) {
    archive(agent, goal, score, moves, seconds, slowest, nodes, playouts, substituted);
  }
};

struct MatchResult {
  MatchId id;
  std::uint64_t seed = 0;
  MatchStatus status = MatchStatus::played;
  // The seat that broke the match off. It gets goal 0, and the others 100.
  std::optional<std::size_t> forfeit = {};
  std::string detail = {};
  std::optional<std::size_t> first_mover = {};  // the seat that made the first choice, if one alone did
  std::uint64_t steps = 0;
  std::uint64_t decisions = 0;  // turns in which a player had more than one move
  std::uint64_t choices = 0;    // the moves that they had
  std::vector<SeatResult> seats = {};
  std::string moves = {};  // a MOVES file
  std::string log = {};    // see move_log.h
  // Databases before format 3 lack these three.
  double seconds = 0;        // of the whole match
  std::string started = {};  // in ISO 8601
  std::string machine = {};  // properties, one on each line
  std::string build = {};    // of Ludex; set when it is read from a store

  // It broke off through no agent's fault, so it has no result.
  [[nodiscard]] bool is_void() const { return status != MatchStatus::played && !forfeit; }
  [[nodiscard]] std::vector<int> goals() const {
    std::vector<int> goals;
    for (const SeatResult& seat : seats) goals.push_back(seat.goal);
    return goals;
  }

  void serialize(auto& archive) {
    archive(id, seed, status, forfeit, detail, first_mover, steps, decisions, choices, seats, moves, log,
            seconds, started, machine);
  }
};

}  // namespace ludex::tournament
