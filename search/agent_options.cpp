#include "search/agent_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/spelling.h"

namespace ludex {
namespace {

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::string> parse_flag(const std::string& word) {
  if (word.empty() || word == "1" || word == "on" || word == "true" || word == "yes") return "1";
  if (word == "0" || word == "off" || word == "false" || word == "no") return "0";
  return std::nullopt;
}

}  // namespace

AgentOption AgentOption::number(std::string name, std::optional<double> fallback, double lowest,
                                double highest, std::string help) {
  AgentOption option{std::move(name), Kind::number, {}, std::move(help), lowest, highest};
  if (fallback) option.fallback = fmt::to_string(*fallback);
  return option;
}

AgentOption AgentOption::whole(std::string name, std::optional<double> fallback, double lowest,
                               double highest, std::string help) {
  AgentOption option = number(std::move(name), fallback, lowest, highest, std::move(help));
  option.kind = Kind::whole;
  return option;
}

AgentOption AgentOption::flag(std::string name, bool fallback, std::string help) {
  return {std::move(name), Kind::flag, fallback ? "1" : "0", std::move(help)};
}

AgentOption AgentOption::choice(std::string name, std::vector<std::string> choices, std::string help) {
  AgentOption option{std::move(name), Kind::choice, choices.front(), std::move(help)};
  option.choices = std::move(choices);
  return option;
}

AgentOption AgentOption::text(std::string name, std::optional<std::string> fallback, std::string help) {
  return {std::move(name), Kind::text, std::move(fallback), std::move(help)};
}

AgentOption AgentOption::file(std::string name, std::string help) {
  AgentOption option = text(std::move(name), std::nullopt, std::move(help));
  option.names_a_file = true;
  return option;
}

std::optional<std::string> AgentOption::accept(std::string_view written) const {
  if (kind == Kind::text) return written.empty() ? std::nullopt : std::optional(std::string(written));
  std::string word = gdl::lower_case(std::string(written));
  if (kind == Kind::flag) return parse_flag(word);
  if (kind == Kind::choice) {
    std::ranges::replace(word, '-', '_');
    return std::ranges::count(choices, word) > 0 ? std::optional(word) : std::nullopt;
  }
  const std::optional<double> value = parse_number(word);
  const bool in_range = value && *value >= lowest && *value <= highest;
  if (!in_range || (kind == Kind::whole && *value != std::floor(*value))) return std::nullopt;
  return fmt::to_string(*value);
}

std::string AgentOption::values_taken() const {
  switch (kind) {
    case Kind::number: return fmt::format("a number from {} to {}", lowest, highest);
    case Kind::whole: return fmt::format("a whole number from {} to {}", lowest, highest);
    case Kind::flag: return "0 or 1";
    case Kind::choice: return fmt::format("one of {}", fmt::join(choices, ", "));
    case Kind::text: break;
  }
  return names_a_file ? "a file's name" : "some text";
}

double OptionValues::number(const std::string& name) const { return parse_number(text(name)).value_or(0); }

}  // namespace ludex
