#pragma once

#include <cstdint>

#include "gdl/program.h"

// Hashes that tie a stored file to its game. They are the same in every run and on every processor.
namespace ludex::gdl {

// They change whenever a match could go another way: with the rules, the order of roles, the parameters or
// the initial state. Comments, layout, display advice, rules that play never uses, the names of variables and
// the order of rules and conditions don't change them.
struct Fingerprints {
  // The heuristic and the playout advice count too, since they change what agents choose.
  std::uint64_t with_advice = 0;
  // All that decides what a move does.
  std::uint64_t of_rules = 0;
};

Fingerprints fingerprints(const Program& program);
inline std::uint64_t fingerprint(const Program& program) { return fingerprints(program).with_advice; }

// What version 0.1.0 stored in books and tournaments. It misses some changes of the rules, so it serves only
// to migrate those files. It may load the rules again.
std::uint64_t legacy_fingerprint(const Program& program);

}  // namespace ludex::gdl
