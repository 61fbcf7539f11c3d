#include "search/agent_options.h"

#include <fmt/format.h>

#include "base/numbers.h"

namespace ludex {
namespace {

// `spell` makes the standard form from a value and the text that gave it.
template <class Value, class Spell>
OptionType<std::string> spelt(const OptionType<Value>& type, const Spell& spell) {
  return {type.expected, [parse = type.parse, spell](std::string_view text) -> std::optional<std::string> {
            if (const std::optional<Value> value = parse(text)) return spell(*value, text);
            return std::nullopt;
          }};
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

AgentOption AgentOption::duration(std::string name, std::optional<std::string> fallback, std::string help) {
  return {std::move(name), Kind::duration, std::move(fallback), std::move(help)};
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

OptionType<std::string> AgentOption::type() const {
  const auto in_digits = [](auto value, std::string_view) {
    return fmt::to_string(static_cast<double>(value));
  };
  switch (kind) {
    case Kind::number: return spelt(option_type::number(lowest, highest), in_digits);
    case Kind::whole:
      return spelt(
          option_type::whole(static_cast<std::uint64_t>(lowest), static_cast<std::uint64_t>(highest)),
          in_digits);
    case Kind::duration:
      return spelt(option_type::duration(), [](Seconds, std::string_view text) { return std::string(text); });
    case Kind::flag: return spelt(option_type::flag(), in_digits);
    case Kind::choice:
      return spelt(option_type::choice(choices),
                   [all = choices](std::size_t index, std::string_view) { return all[index]; });
    case Kind::text: break;
  }
  return {names_a_file ? "a file's name" : "some text", [](std::string_view text) {
            return text.empty() ? std::nullopt : std::optional<std::string>(text);
          }};
}

double OptionValues::number(const std::string& name) const {
  return read_number<double>(text(name)).value_or(0);
}

Seconds OptionValues::duration(const std::string& name) const {
  return option_type::duration().read(name, text(name));
}

}  // namespace ludex
