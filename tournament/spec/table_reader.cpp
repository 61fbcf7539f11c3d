#include "tournament/spec/table_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/spelling.h"

namespace ludex::tournament {

std::vector<const TomlValue*> items_of(const TomlValue& value) {
  if (value.kind != TomlValue::Kind::list) return {&value};
  std::vector<const TomlValue*> items;
  for (const TomlValue& item : value.items) items.push_back(&item);
  return items;
}

TableReader::TableReader(const TomlValue& table, gdl::Diagnostics& diagnostics)
    : table_(table), diagnostics_(diagnostics) {}

const TomlValue* TableReader::find(const std::string& key) {
  if (std::ranges::count(known_, key) == 0) known_.push_back(key);
  const TomlValue* found = nullptr;
  for (const TomlValue& entry : table_.items) {
    if (plain_name(entry.key) != key) continue;
    if (found != nullptr) diagnostics_.error(entry.key_span, "{} is given twice", key);
    found = &entry;
  }
  return found;
}

std::nullopt_t TableReader::refuse(const TomlValue& value, const std::string& wanted) {
  const char* const container = value.kind == TomlValue::Kind::list ? "a list" : "a table";
  diagnostics_.error(value.span, "{} must be {}, not {}", value.key, wanted,
                     value.is_single() ? "'" + value.text + "'" : container);
  return std::nullopt;
}

const TomlValue* TableReader::table(const std::string& key) {
  const TomlValue* value = find(key);
  if (value == nullptr || value->kind == TomlValue::Kind::table) return value;
  refuse(*value, "a table, as in { key = value }");
  return nullptr;
}

std::optional<std::string> TableReader::text(const std::string& key) {
  const TomlValue* value = find(key);
  if (value == nullptr) return std::nullopt;
  if (!value->is_single() || value->text.empty()) return refuse(*value, "some text");
  return value->text;
}

std::vector<const TomlValue*> TableReader::texts(const std::string& key) {
  const TomlValue* value = find(key);
  if (value == nullptr) return {};
  std::vector<const TomlValue*> items = items_of(*value);
  if (!items.empty() && std::ranges::all_of(items, &TomlValue::is_single)) return items;
  diagnostics_.error(value->span, "{} must be a name or a list of names", key);
  return {};
}

template <class Value>
std::optional<Value> TableReader::read(const std::string& key, const OptionType<Value>& type) {
  const TomlValue* value = find(key);
  if (value == nullptr) return std::nullopt;
  const std::optional<Value> parsed = type.parse(value->text);
  return parsed ? parsed : refuse(*value, type.expected);
}

std::optional<std::uint64_t> TableReader::count(const std::string& key, std::uint64_t lowest,
                                                std::uint64_t highest) {
  return read(key, option_type::whole(lowest, highest));
}

std::optional<double> TableReader::number(const std::string& key, double lowest, double highest) {
  return read(key, option_type::number(lowest, highest));
}

std::optional<Seconds> TableReader::duration(const std::string& key) {
  return read(key, option_type::duration());
}

std::optional<std::size_t> TableReader::choice(const std::string& key,
                                               const std::vector<std::string>& choices) {
  return read(key, option_type::choice(choices));
}

std::vector<const TomlValue*> TableReader::rest() const {
  std::vector<const TomlValue*> entries;
  for (const TomlValue& entry : table_.items) {
    if (std::ranges::count(known_, plain_name(entry.key)) == 0) entries.push_back(&entry);
  }
  return entries;
}

void TableReader::refuse_rest(const std::string& what) {
  for (const TomlValue* entry : rest()) {
    diagnostics_.error(entry->key_span, "{} has no key '{}'{}", what, entry->key,
                       did_you_mean(plain_name(entry->key), known_,
                                    fmt::format("; its keys are {}", fmt::join(known_, ", "))));
  }
}

}  // namespace ludex::tournament
