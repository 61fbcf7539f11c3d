#include "arena/item_list.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "gdl/diagnostics.h"
#include "gdl/spelling.h"
#include "interpreter/faults.h"

namespace ludex {
namespace {

using Cells = std::vector<std::string_view>;

std::string letters_of(std::string_view text) {
  std::string letters = gdl::lower_case(text);
  std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return letters;
}

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\"'\xC2\xA0") {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

// A spreadsheet may write 4 as 4.0, 4,0 or 4E+00, and a player as 4x or x4.
std::optional<std::int64_t> count_in(std::string_view cell) {
  std::string text(trimmed(trimmed(cell), "xX+ "));
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size() && value == std::floor(value);
  return whole && std::abs(value) <= largest_integer ? std::optional(static_cast<std::int64_t>(value))
                                                     : std::nullopt;
}

Cells split_row(std::string_view line) {
  const char separator = line.find('\t') != line.npos ? '\t' : line.find(';') != line.npos ? ';' : ',';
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

class ListReader {
 public:
  ListReader(const gdl::Source& source, const std::vector<Term>& items, const TermStore& terms)
      : source_(source), known_items_(faults::list_some(items, terms)) {
    for (const Term item : items)
      by_letters_.emplace(letters_of(names_.emplace_back(terms.text(item))), item);
  }

  ItemList read() {
    for (std::uint32_t offset = 0; offset < source_.text().size();) {
      const gdl::Span line = source_.line_around({offset, 0});
      offset += line.length + 1;
      std::string_view text = source_.text(line);
      text = text.substr(0, std::min({text.find('#'), text.find('%'), text.find("//")}));
      if (letters_of(text).empty()) continue;
      const Cells cells = split_row(text);
      read_row(cells.size() > 1 ? cells : split_words(cells.front()), line);
    }
    if (list_.empty() && !diagnostics_.has_errors()) {
      diagnostics_.error({}, "this file lists nothing; write lines such as: 4 {}", names_.front());
    }
    if (diagnostics_.has_errors()) throw gdl::SourceError(diagnostics_, source_);
    return list_;
  }

 private:
  [[nodiscard]] bool is_item(std::string_view cell) const { return by_letters_.contains(letters_of(cell)); }

  // "4 Name", "4 x Name", "Name x4", or a name alone for one of it.
  [[nodiscard]] Cells split_words(std::string_view text) const {
    const std::size_t first_gap = text.find_first_of(" \xC2");
    const std::size_t last_gap = text.find_last_of(" \xA0");
    if (first_gap != text.npos && count_in(text.substr(0, first_gap))) {
      std::string_view name = trimmed(text.substr(first_gap));
      if (!is_item(name) && gdl::lower_case(name).starts_with("x ")) name.remove_prefix(2);
      if (is_item(name) || !is_item(text)) return {name, text.substr(0, first_gap)};
    }
    if (is_item(text)) return {text, "1"};
    const bool count_last =
        last_gap != text.npos && count_in(text.substr(last_gap)) && is_item(text.substr(0, last_gap));
    return count_last ? Cells{text.substr(0, last_gap), text.substr(last_gap)} : Cells{text};
  }

  void read_row(const Cells& cells, gdl::Span line) {
    std::vector<std::size_t> counts;
    std::optional<std::size_t> name;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!name && column != count_column_ && is_item(cells[column])) {
        name = column;
      } else if (count_in(cells[column]) && column == count_column_.value_or(column)) {
        counts.push_back(column);
      }
    }
    if (!name) return read_other_row(cells, !counts.empty(), line);
    if (counts.size() != 1) {
      return diagnostics_.add(gdl::Severity::error, line,
                              counts.empty() ? "this line has no whole number for the count"
                                             : "this line has several numbers; head the right column Count");
    }
    const std::int64_t count = count_in(cells[counts.front()]).value_or(0);
    if (count < 0) return diagnostics_.error(line, "a count cannot be negative");
    list_[by_letters_.at(letters_of(cells[*name]))] += count;
  }

  // A title, a header, a total, or a mistake.
  void read_other_row(const Cells& cells, bool has_count, gdl::Span line) {
    static const std::set<std::string> count_headings = {"count",  "qty",    "quantity",
                                                         "copies", "amount", "number"};
    std::string hint;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string letters = letters_of(cells[column]);
      if (letters == "total") return;
      if (list_.empty() && count_headings.contains(letters)) count_column_ = column;
      if (hint.empty()) hint = gdl::did_you_mean(letters, names_);
    }
    if (list_.empty() && !has_count && (hint.empty() || count_column_)) return;
    diagnostics_.error(line, "this line names nothing that the game has{}",
                       hint.empty() ? "; it has " + known_items_ : hint);
  }

  const gdl::Source& source_;
  std::string known_items_;
  std::vector<std::string> names_;
  std::map<std::string, Term> by_letters_;
  std::optional<std::size_t> count_column_;
  ItemList list_;
  gdl::Diagnostics diagnostics_;
};

}  // namespace

ItemList read_item_list(const gdl::Source& source, const std::vector<Term>& items, const TermStore& terms) {
  return ListReader(source, items, terms).read();
}

}  // namespace ludex
