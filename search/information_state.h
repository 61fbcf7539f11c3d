#pragma once

#include <cstdint>
#include <span>

#include "interpreter/state.h"

namespace ludex {

// A hash of all that a role has done and seen. It differs between runs.
using InformationState = std::uint64_t;

// The role also knows these terms, such as its set-up or its legal moves. Two information states with one
// hash would be taken for each other, so this mixes better than hash_step, as SplitMix64 does.
inline InformationState with_terms(InformationState known, std::span<const Term> terms) {
  const auto mix = [&](std::uint64_t value) {
    known += value + 0x9E37'79B9'7F4A'7C15ULL;
    known = (known ^ (known >> 30U)) * 0xBF58'476D'1CE4'E5B9ULL;
    known = (known ^ (known >> 27U)) * 0x94D0'49BB'1331'11EBULL;
    known ^= known >> 31U;
  };
  for (const Term term : terms) mix(bits_of(term));
  mix(terms.size());
  return known;
}

inline InformationState after_step(InformationState known, Move own_move, std::span<const Term> percepts) {
  return with_terms(with_terms(known, {&own_move, 1}), percepts);
}

}  // namespace ludex
