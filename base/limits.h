#pragma once

#include <cstddef>
#include <cstdint>

// Bounds that turn a crash or a hang into a message. docs/writing/limits.md lists them for users.
namespace ludex::limits {

inline constexpr std::size_t file_bytes = std::size_t{16} << 20;
inline constexpr std::size_t nesting = 200;
inline constexpr std::size_t literals_per_rule = 1000;
inline constexpr std::size_t literals_per_infix_rule = 250;
inline constexpr std::size_t includes = 100;
inline constexpr std::size_t parameters = 500;
inline constexpr std::size_t alternatives_per_rule = 4096;
inline constexpr std::size_t call_chains = 4096;  // from a move to the effects on one var that has a +=
inline constexpr std::size_t literals_per_program = 2'000'000;
inline constexpr std::size_t roles = 256;
inline constexpr std::size_t errors = 1000;

inline constexpr std::uint32_t symbols_per_term = 10'000;
inline constexpr std::uint32_t terms = 1U << 25;

inline constexpr std::uint64_t work_per_state = 200'000'000;
inline constexpr std::uint64_t circuit_work = 100'000'000;
// For advice or a playout policy, beyond what the game itself took.
inline constexpr std::uint64_t extra_circuit_work = 20'000'000;
inline constexpr std::size_t rows_per_table = 1U << 23;
inline constexpr std::size_t proof_bytes = std::size_t{256} << 20;
inline constexpr std::size_t match_steps = 20'000;
inline constexpr std::uint32_t move_weight = 1'000'000;

}  // namespace ludex::limits
