#pragma once

#include <string>
#include <vector>

namespace ludex::tournament {

// The values to try for an agent's option or a parameter of the rules, as `--vary` gives them.
struct Variation {
  // Of NAME or NAME=VALUES.
  static std::string name_in(const std::string& text);
  // VALUES is a list with commas, whose items may be LOW..HIGH or LOW..HIGH/COUNT. A range that spans more
  // than a factor of ten is spaced by logarithms. A NAME alone has no values. Throws UsageError.
  static Variation read(const std::string& text, bool of_whole_numbers);

  std::string name;
  std::vector<std::string> values;
  bool is_implicit = false;  // the values are all that the option has, since none were listed
};

}  // namespace ludex::tournament
