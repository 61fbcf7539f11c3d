#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/option_type.h"

namespace ludex {

// One `key=value` that an agent takes.
struct AgentOption {
  enum class Kind : std::uint8_t { number, whole, duration, flag, choice, text };

  // Without a fallback, the agent chooses a value or does without.
  static AgentOption number(std::string name, std::optional<double> fallback, double lowest, double highest,
                            std::string help);
  static AgentOption whole(std::string name, std::optional<double> fallback, double lowest, double highest,
                           std::string help);
  static AgentOption duration(std::string name, std::optional<std::string> fallback, std::string help);
  static AgentOption flag(std::string name, bool fallback, std::string help);
  // The first is the default.
  static AgentOption choice(std::string name, std::vector<std::string> choices, std::string help);
  // It keeps its letter case, as a path must.
  static AgentOption text(std::string name, std::optional<std::string> fallback, std::string help);
  // Text that names a file.
  static AgentOption file(std::string name, std::string help);

  // It gives a value in its standard form.
  [[nodiscard]] OptionType<std::string> type() const;
  // Such as "a whole number from 1 to 512".
  [[nodiscard]] std::string values_taken() const { return type().expected; }

  std::string name;
  Kind kind = Kind::text;
  std::optional<std::string> fallback;
  std::string help;
  double lowest = 0;
  double highest = 0;
  std::vector<std::string> choices = {};
  bool names_a_file = false;
};

// Checked values, with the fallbacks filled in. Reading one that is absent is a programming error.
class OptionValues {
 public:
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] const std::string& text(const std::string& name) const { return values_.at(name); }
  [[nodiscard]] double number(const std::string& name) const;
  [[nodiscard]] std::size_t whole(const std::string& name) const {
    return static_cast<std::size_t>(number(name));
  }
  [[nodiscard]] Seconds duration(const std::string& name) const;
  [[nodiscard]] bool flag(const std::string& name) const { return text(name) == "1"; }
  [[nodiscard]] const std::map<std::string, std::string>& all() const { return values_; }

  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace ludex
