#pragma once

#include "ui/scene/observation_history.h"

// A hash of all that a role has brought, done and seen. It goes by the text of terms, so it may be stored.
// A step adds up the parts of its terms, in any order, which lets the lanes work it out too.
namespace ludex::env::key {

// SplitMix64's.
inline std::uint64_t mix(std::uint64_t value) {
  value += 0x9E37'79B9'7F4A'7C15ULL;
  value = (value ^ (value >> 30U)) * 0xBF58'476D'1CE4'E5B9ULL;
  value = (value ^ (value >> 27U)) * 0x94D0'49BB'1331'11EBULL;
  return value ^ (value >> 31U);
}

inline std::uint64_t part_of(Term term, const TermStore& terms) { return mix(terms.stable_hash(term)); }

inline std::uint64_t part_of_move(Role role, Move move, const TermStore& terms) {
  return move == no_move ? 0 : mix(part_of(move, terms) + role);
}

inline std::uint64_t at_start(Role role, std::span<const Term> own_setup, const TermStore& terms) {
  std::uint64_t sum = role;
  for (const Term fact : own_setup) sum += part_of(fact, terms);
  return mix(sum);
}

inline std::uint64_t of(const scene::ObservationHistory& history, const TermStore& terms) {
  std::uint64_t key = at_start(history.role, history.setup, terms);
  for (const Observation& step : history.steps) {
    if (step.all_moves.empty()) key += part_of_move(history.role, step.own_move, terms);
    for (Role role = 0; role < step.all_moves.size(); ++role)
      key += part_of_move(role, step.all_moves[role], terms);
    for (const Term percept : step.percepts) key += part_of(percept, terms);
    key = mix(key);
  }
  return key;
}

}  // namespace ludex::env::key
