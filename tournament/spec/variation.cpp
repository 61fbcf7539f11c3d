#include "tournament/spec/variation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/numbers.h"
#include "base/option_type.h"
#include "base/spelling.h"

namespace ludex::tournament {
namespace {

constexpr std::size_t most_values = 100;

// Nothing if it is no range, as a path with .. is not.
std::optional<std::vector<std::string>> range_in(std::string_view text, bool of_whole_numbers) {
  constexpr double usual_count = 7;
  constexpr double most_listed_whole = 12;
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::size_t slash = std::min(text.find('/', dots), text.size());
  const auto low = read_number<double>(without_margins(text.substr(0, dots)));
  if (!low) return std::nullopt;
  const auto high = read_number<double>(without_margins(text.substr(dots + 2, slash - dots - 2)));
  if (!high || !(*low < *high) || !std::isfinite(*high - *low))
    throw UsageError(must_be("a range", "two rising numbers, such as 1..5", text));

  double count =
      of_whole_numbers && *high - *low < most_listed_whole ? std::ceil(*high - *low) + 1 : usual_count;
  if (slash < text.size())
    count = static_cast<double>(option_type::whole(2, most_values)
                                    .read("the count after /", without_margins(text.substr(slash + 1))));
  const bool by_ratio = *low > 0 && *high > 10 * *low && (!of_whole_numbers || count <= *high - *low);
  std::vector<std::string> values;
  for (int index = 0; index < count; ++index) {
    const double share = index / (count - 1);
    const double value = by_ratio ? *low * std::pow(*high / *low, share) : std::lerp(*low, *high, share);
    // Short numbers read better, but the ends and a narrow range need their digits.
    const bool is_short = index > 0 && index + 1 < count && *high - *low > std::abs(value) / 4;
    values.push_back(of_whole_numbers ? fmt::to_string(std::llround(value))
                                      : fmt::format("{:.{}g}", value, is_short ? 3 : 9));
  }
  return values;
}

}  // namespace

std::string Variation::name_in(const std::string& text) {
  return std::string(without_margins(std::string_view(text).substr(0, text.find('='))));
}

Variation Variation::read(const std::string& text, bool of_whole_numbers) {
  Variation variation{name_in(text), {}};
  if (text.find('=') == std::string::npos) return variation;
  std::istringstream items(text.substr(text.find('=') + 1));
  for (std::string item; std::getline(items, item, ',');) {
    const std::string bare(without_margins(item));
    for (const std::string& value : range_in(bare, of_whole_numbers).value_or(std::vector{bare})) {
      if (!value.empty() && std::ranges::count(variation.values, value) == 0)
        variation.values.push_back(value);
    }
    if (variation.values.size() > most_values)
      throw UsageError(fmt::format("--vary gives {} more than {} values", variation.name, most_values));
  }
  return variation;
}

}  // namespace ludex::tournament
