#include "base/duration.h"

#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "base/spelling.h"

namespace ludex {

std::optional<Seconds> read_duration(std::string_view text) {
  constexpr double longest = 1e8;
  const std::map<std::string, double> units = {{"", 1},    {"us", 1e-6}, {"ms", 1e-3}, {"s", 1},
                                               {"sec", 1}, {"m", 60},    {"min", 60},  {"h", 3600}};
  double value = 0;
  std::string unit_name(std::from_chars(text.begin(), text.end(), value).ptr, text.end());
  std::erase(unit_name, ' ');
  const auto unit = units.find(lower_case(unit_name));
  const double seconds = unit == units.end() ? 0 : value * unit->second;
  if (std::isnan(seconds) || seconds <= 0 || seconds > longest) return std::nullopt;
  return Seconds(seconds);
}

}  // namespace ludex
