#include "base/spelling.h"

#include <algorithm>

namespace ludex {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours, if no more than `most`; otherwise more than
// that.
std::size_t slips_between(std::string_view a, std::string_view b, std::size_t most) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return a.size() + b.size();
  if (most == 0) return 1;
  std::size_t fewest =
      std::min({slips_between(a.substr(1), b, most - 1), slips_between(a, b.substr(1), most - 1),
                slips_between(a.substr(1), b.substr(1), most - 1)});
  if (a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0]) {
    fewest = std::min(fewest, slips_between(a.substr(2), b.substr(2), most - 1));
  }
  return fewest + 1;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string_view without_margins(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string plain_name(std::string_view written) {
  std::string name = lower_case(without_margins(written));
  std::ranges::replace(name, '-', '_');
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::optional<std::string> closest_name(std::string_view name, const std::vector<std::string>& known) {
  // Any two short names are close.
  const std::size_t most = name.size() < 3 ? 0 : name.size() < 6 ? 1 : 2;
  const std::string wanted = lower_case(name);
  std::optional<std::string> closest;
  std::size_t fewest = most + 1;
  for (const std::string& candidate : known) {
    const std::size_t slips = slips_between(wanted, lower_case(candidate), most);
    if (slips >= fewest || candidate == name) continue;
    fewest = slips;
    closest = candidate;
  }
  return closest;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& known,
                         std::string otherwise) {
  const std::optional<std::string> closest = closest_name(name, known);
  return closest ? "; did you mean " + *closest + "?" : std::move(otherwise);
}

}  // namespace ludex
