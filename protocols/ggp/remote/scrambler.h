#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/random.h"

namespace ludex::ggp {

// Replaces names by made-up words, so that a player cannot tell the game by them. Keywords and whole numbers
// stay. Letter case is ignored.
class Scrambler {
 public:
  explicit Scrambler(std::uint64_t seed) : random_(seed) {}

  // A name gets the same word in every call.
  std::string scramble(std::string_view line);

 private:
  std::string word_for(const std::string& name);

  Random random_;
  std::map<std::string, std::string> words_;
  std::set<std::string> taken_;
};

}  // namespace ludex::ggp
