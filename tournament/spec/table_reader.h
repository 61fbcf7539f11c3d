#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/option_type.h"
#include "gdl/diagnostics.h"
#include "tournament/spec/toml_value.h"

namespace ludex::tournament {

// A list's items, or else the value itself.
std::vector<const TomlValue*> items_of(const TomlValue& value);

// Reads the keys of one table. A value that is wrong is reported and then treated as absent, so that one run
// finds every mistake.
class TableReader {
 public:
  TableReader(const TomlValue& table, gdl::Diagnostics& diagnostics);

  // Null if it is absent.
  const TomlValue* find(const std::string& key);
  const TomlValue* table(const std::string& key);
  std::optional<std::string> text(const std::string& key);
  // A single value is a list of one.
  std::vector<const TomlValue*> texts(const std::string& key);
  std::optional<std::uint64_t> count(const std::string& key, std::uint64_t lowest, std::uint64_t highest);
  std::optional<double> number(const std::string& key, double lowest, double highest);
  std::optional<Seconds> duration(const std::string& key);
  // An index into `choices`.
  std::optional<std::size_t> choice(const std::string& key, const std::vector<std::string>& choices);

  // The entries that nobody has asked for.
  [[nodiscard]] std::vector<const TomlValue*> rest() const;
  // Reports those. `what` is such as "a game".
  void refuse_rest(const std::string& what);
  [[nodiscard]] const std::vector<std::string>& known_keys() const { return known_; }

 private:
  template <class Value>
  std::optional<Value> read(const std::string& key, const OptionType<Value>& type);
  std::nullopt_t refuse(const TomlValue& value, const std::string& wanted);

  const TomlValue& table_;
  gdl::Diagnostics& diagnostics_;
  std::vector<std::string> known_;
};

}  // namespace ludex::tournament
