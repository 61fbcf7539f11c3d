#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "gdl/source.h"
#include "interpreter/game.h"

namespace ludex {

// What the "; ludex ..." comments of a MOVES file say of the game that was played. A file of format 1, or one
// written by hand, may say nothing.
struct RecordHeader {
  // Throws SourceError if such a comment is malformed, or if the format is a later one.
  explicit RecordHeader(const gdl::Source& moves);

  // Throws InputError unless the game has the recorded parameters and initial state.
  void check_fits(const GameTraits& game) const;
  // Says so if the rules have changed since. That is no error, since authors replay a fault to mend it.
  [[nodiscard]] std::optional<std::string> notice_of_other_rules(const GameTraits& game) const;

  std::string file;
  std::map<std::string, std::string> parameters;  // for LoadOptions::recorded_parameters
  std::optional<gdl::Source> state;               // for start_from
  std::optional<gdl::Source> setup;
  std::optional<std::uint64_t> rules_fingerprint;
  std::string build;
};

// The first lines of a MOVES file, up to its players.
std::string format_record_header(const GameTraits& game);
// All the other lines, which don't depend on the build that saved the match.
std::string without_record_header(const gdl::Source& moves);

}  // namespace ludex
