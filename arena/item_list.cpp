#include "arena/item_list.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <regex>

#include "gdl/diagnostics.h"
#include "gdl/spelling.h"
#include "interpreter/faults.h"

namespace ludex {
namespace {

std::string letters_of(std::string_view text) {
  std::string letters = gdl::lower_case(text);
  std::erase_if(letters, [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) == 0; });
  return letters;
}

struct Entry {
  std::string name;
  std::optional<std::int64_t> count;
};

// The ways to read a line, likeliest first. There are several because a name may itself be a number.
std::vector<Entry> readings_of(std::string line) {
  static const std::regex count_first(R"(^\W*?(-?\d{1,9})(?:[.,]0+(?!\w))?\s*x?[^\w.]+(.*\w.*)$)",
                                      std::regex::icase);
  static const std::regex count_last(R"(^(.*?\w)[^\w-]+x?(-?\d{1,9})(?:[.,]0+)?\W*$)", std::regex::icase);
  std::ranges::replace_if(
      line, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; }, ' ');
  std::vector<Entry> readings;
  std::smatch match;
  if (std::regex_match(line, match, count_first)) readings.push_back({match[2], std::stoll(match[1])});
  if (std::regex_match(line, match, count_last)) readings.push_back({match[1], std::stoll(match[2])});
  readings.push_back({line, std::nullopt});
  return readings;
}

std::string_view without_comment(std::string_view line) {
  return line.substr(0, std::min({line.find('#'), line.find('%'), line.find("//")}));
}

}  // namespace

ItemList read_item_list(const gdl::Source& source, const std::vector<Term>& items, const TermStore& terms) {
  // The regular expressions recurse on each character.
  constexpr std::size_t longest_line = 500;
  std::map<std::string, Term> by_letters;
  std::vector<std::string> names;
  for (const Term item : items) by_letters.emplace(letters_of(names.emplace_back(terms.text(item))), item);

  ItemList list;
  gdl::Diagnostics diagnostics;
  for (std::uint32_t offset = 0; offset < source.text().size();) {
    const gdl::Span line = source.line_around({offset, 0});
    offset += line.length + 1;
    const std::string_view text = without_comment(source.text(line));
    if (letters_of(text).empty()) continue;
    const std::vector<Entry> readings = readings_of(std::string(text.substr(0, longest_line)));
    const auto entry = std::ranges::find_if(
        readings, [&](const Entry& one) { return by_letters.contains(letters_of(one.name)); });
    const std::string likeliest = letters_of(readings.front().name);
    if (entry != readings.end() && entry->count.value_or(1) >= 0) {
      list[by_letters.at(letters_of(entry->name))] += entry->count.value_or(1);
    } else if (entry != readings.end()) {
      diagnostics.error(line, "a count cannot be negative");
    } else if (const bool is_title = list.empty() &&
                                     !std::isdigit(static_cast<unsigned char>(letters_of(text)[0])) &&
                                     !gdl::closest_name(likeliest, names) &&
                                     (readings.size() == 1 || text.find_first_of(",;\t") == text.npos);
               !is_title && likeliest != "total") {
      diagnostics.error(line, "this line names nothing that the game has{}",
                        gdl::did_you_mean(likeliest, names, "; it has " + faults::list_some(items, terms)));
    }
  }
  if (list.empty() && !diagnostics.has_errors())
    diagnostics.error({}, "this file lists nothing; write lines such as: 4 {}", names.front());
  if (diagnostics.has_errors()) throw gdl::SourceError(diagnostics, source);
  return list;
}

}  // namespace ludex
