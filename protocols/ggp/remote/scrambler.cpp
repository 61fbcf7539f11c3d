#include "protocols/ggp/remote/scrambler.h"

#include <algorithm>

#include "base/spelling.h"

namespace ludex::ggp {
namespace {

bool stays(const std::string& name) {
  static const std::set<std::string> keywords = {"<=",     "and",   "base",  "distinct", "does", "goal",
                                                 "init",   "input", "legal", "next",     "not",  "or",
                                                 "random", "role",  "sees",  "terminal", "true"};
  return keywords.contains(name) || name.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

std::string Scrambler::scramble(std::string_view line) {
  std::string scrambled;
  while (!line.empty()) {
    const std::size_t length = std::min(line.find_first_of(" ()"), line.size());
    if (length == 0 || line.front() == '?') {
      scrambled += line.front();
      line.remove_prefix(1);
    } else {
      const std::string name = lower_case(line.substr(0, length));
      scrambled += stays(name) && !scrambled.ends_with('?') ? name : word_for(name);
      line.remove_prefix(length);
    }
  }
  return scrambled;
}

// Four open syllables, which no keyword has.
std::string Scrambler::word_for(const std::string& name) {
  constexpr std::string_view consonants = "bdfgklmnprstvz";
  constexpr std::string_view vowels = "aeiou";
  std::string& word = words_[name];
  while (word.empty()) {
    for (int syllable = 0; syllable < 4; ++syllable) {
      word += consonants[random_.below(consonants.size())];
      word += vowels[random_.below(vowels.size())];
    }
    if (!taken_.insert(word).second) word.clear();
  }
  return word;
}

}  // namespace ludex::ggp
