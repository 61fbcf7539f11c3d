#include "match/lists/cells.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <set>

#include "base/spelling.h"
#include "interpreter/faults.h"

namespace ludex::lists {
namespace {

Cells split_at(char separator, std::string_view line) {
  Cells cells;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    cells.push_back(trimmed(line.substr(start, at - start)));
    start = at + 1;
  }
  return cells;
}

// Commas come last, since between semicolons they may be decimal ones.
constexpr std::array separators = {'\t', ';', ','};

// The one that splits the most lines.
char usual_separator(const std::vector<gdl::Span>& lines, const gdl::Source& source) {
  return std::ranges::max(separators, {}, [&](char separator) {
    return std::ranges::count_if(
        lines, [&](gdl::Span line) { return split_at(separator, source.text(line)).size() > 1; });
  });
}

Cells split_row(std::string_view line, char usual = separators.front()) {
  Cells cells = split_at(usual, line);
  for (const char separator : separators) {
    if (cells.size() == 1) cells = split_at(separator, line);
  }
  return cells;
}

// In a table, a quoted cell may run over several.
std::vector<gdl::Span> lines_of(const gdl::Source& source, bool is_a_table) {
  std::vector<gdl::Span> lines;
  bool is_open = false;
  for (std::uint32_t offset = 0; offset < source.text().size();) {
    const gdl::Span line = source.line_around({offset, 0});
    offset += line.length + 1;
    const std::string_view text = source.text(line);
    if (is_open) {
      lines.back().length += line.length + 1;
    } else {
      lines.push_back(line);
      if (!is_a_table || text.starts_with("# ")) continue;
    }
    is_open ^= std::ranges::count(text, '"') % 2 == 1;
  }
  return is_open ? lines_of(source, false) : lines;
}

// In a table, a column may be headed # and a row named #1.
bool is_a_comment(std::string_view line, std::size_t mark) {
  const Cells cells = split_row(line);
  if (line.find_first_not_of(' ') != mark || letters_of(cells.front()).empty()) return false;
  const auto is_a_number = [](std::string_view cell) { return number_in(cell).has_value(); };
  return line[mark] != '#' || line[mark + 1] == ' ' || std::ranges::none_of(cells, is_a_number);
}

}  // namespace

std::vector<Row> rows_of(const gdl::Source& source, Comments comments) {
  std::vector<Row> rows;
  bool after_a_gap = false;
  const std::vector<gdl::Span> lines = lines_of(source, comments == Comments::whole_lines);
  const char separator = usual_separator(lines, source);
  for (const gdl::Span line : lines) {
    std::string_view text = source.text(line);
    const std::size_t mark = std::min({text.find('#'), text.find('%'), text.find("//")});
    if (mark != text.npos && (comments == Comments::anywhere || is_a_comment(text, mark)))
      text = text.substr(0, mark);
    const bool is_empty = letters_of(text).empty();
    if (!is_empty) rows.push_back({source.line_around(line), split_row(text, separator), after_a_gap});
    after_a_gap = is_empty;
  }
  return rows;
}

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string letters_of(std::string_view text) {
  std::string letters = gdl::lower_case(text);
  for (std::size_t at = 0; (at = letters.find("\xC2\xA0", at)) != letters.npos;) letters.erase(at, 2);
  std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return letters;
}

std::optional<double> number_in(std::string_view cell) {
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  std::string text(trimmed(trimmed(cell), "+ "));
  if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), 1, '-');
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  return is_number && std::abs(value) <= largest_integer ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> count_in(std::string_view cell) {
  const std::optional<double> value = number_in(trimmed(trimmed(cell), "xX "));
  if (!value || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

bool heads_the_counts(std::string_view cell) {
  static const std::set<std::string> headings = {"count", "qty", "quantity", "copies", "amount", "number"};
  return headings.contains(letters_of(cell));
}

ItemNames::ItemNames(const std::vector<Term>& items, const TermStore& terms)
    : some_names_(faults::list_some(items, terms)) {
  for (const Term item : items) by_letters_.emplace(letters_of(names_.emplace_back(terms.text(item))), item);
}

std::optional<Term> ItemNames::find(std::string_view cell) const {
  const auto found = by_letters_.find(letters_of(cell));
  return found == by_letters_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t ItemNames::count_among(const Cells& cells) const {
  return std::ranges::count_if(cells, [&](std::string_view cell) { return find(cell).has_value(); });
}

std::string ItemNames::guess(std::string_view cell) const {
  return gdl::did_you_mean(letters_of(cell), names_);
}

std::string ItemNames::help(std::string_view cell) const {
  return gdl::did_you_mean(letters_of(cell), names_, "; it has " + some_names_);
}

}  // namespace ludex::lists
