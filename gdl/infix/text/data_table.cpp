#include "gdl/infix/text/data_table.h"

#include <utf8proc.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>

#include "base/numbers.h"
#include "base/spelling.h"
#include "gdl/csv.h"
#include "gdl/diagnostics.h"
#include "gdl/infix/text/text.h"

namespace ludex::gdl::infix {
namespace {

// With each accent, ligature and kind of space in its usual form. Nothing if the text is not UTF-8.
std::optional<std::string> normalised(std::string_view text, int more_options = 0) {
  const int options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | more_options;
  utf8proc_uint8_t* bytes = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                   &bytes, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return length < 0 ? std::nullopt : std::optional(std::string(bytes, bytes + length));
}

std::string folded_cell(std::string_view cell) {
  constexpr int options = UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_LUMP | UTF8PROC_IGNORE;
  return std::string(without_margins(normalised(cell, options).value_or("")));
}

std::u32string characters_in(std::string_view cell) {
  return boost::locale::conv::utf_to_utf<char32_t>(folded_cell(cell));
}

// As in the grammar.
bool is_part_of_a_name(char32_t point) {
  if (point < 0x80) return std::isalnum(static_cast<int>(point)) != 0;
  return (point >= 0xC0 && point <= 0x1FFF) || (point >= 0x3040 && point <= 0xD7FF);
}

// "King's Court" is kings_court.
std::string name_for(std::string_view cell) {
  std::u32string name;
  for (const char32_t point : characters_in(cell)) {
    if (is_part_of_a_name(point)) {
      name += point;
    } else if (point != '\'' && !name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  return boost::locale::conv::utf_to_utf<char>(name.substr(0, name.find_last_not_of('_') + 1));
}

bool is_plain_words(std::string_view cell) {
  return !name_for(cell).empty() && std::ranges::all_of(characters_in(cell), [](char32_t point) {
    return is_part_of_a_name(point) || std::u32string_view(U" _-'").find(point) != std::u32string_view::npos;
  });
}

// As spreadsheets write them, with a decimal point or a decimal comma.
std::optional<double> number_for(std::string_view cell) {
  std::string text = folded_cell(cell);
  std::erase_if(text,
                [](char byte) { return std::string_view("'\"= ").find(byte) != std::string_view::npos; });
  std::ranges::replace(text, ',', '.');
  if (text.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  return read_number<double>(text.starts_with('+') ? text.substr(1) : text);
}

std::size_t filled(const CsvRecord& row) {
  return std::ranges::count_if(row.fields,
                               [](const std::string& field) { return !folded_cell(field).empty(); });
}

// The one that splits the most rows alike, into the most fields.
char separator_of(const Source& file) {
  return std::ranges::max({',', ';', '\t'}, {}, [&](char tried) {
    constexpr std::size_t sample = 100;
    std::map<std::size_t, std::size_t> rows_by_width;
    std::pair<std::size_t, std::size_t> best;
    for (const CsvRecord& row : csv_records(file, tried, sample)) {
      const std::size_t width = row.fields.size();
      if (width > 1) best = std::max(best, {++rows_by_width[width], width});
    }
    return best;
  });
}

class DataTable {
 public:
  explicit DataTable(const Source& file) : file_(file), rows_(csv_records(file, separator_of(file))) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::string& field : rows_[row].fields) {
        const std::optional<std::string> text = normalised(field);
        if (!text || text->find('\0') != std::string::npos)
          fail(row, "this is not UTF-8 text; save the file as \"CSV UTF-8\"");
        field = without_margins(*text);
      }
    }
    // Titles and comments come before the headings.
    const bool is_wide = std::ranges::any_of(rows_, [](const CsvRecord& row) { return filled(row) > 1; });
    while (header_ < rows_.size() && (is_blank(header_) || (is_wide && filled(rows_[header_]) == 1)))
      ++header_;
    if (header_ == rows_.size())
      throw InputError(file.name() + " is empty; its first row must name the columns");
    read_columns();
  }

  std::string facts() {
    std::string text;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (row > header_ && !is_blank(row)) text += facts_of(row);
      text.append(std::ranges::count(file_.text(rows_[row].line), '\n') + 1, '\n');
    }
    if (rows_by_key_.empty()) fail(header_, "there are no rows beneath these headings");
    return text;
  }

 private:
  enum class Holds : std::uint8_t { numbers, names, text };
  struct Column {
    std::size_t index;
    std::string name;
    Holds holds;
  };

  [[noreturn]] void fail(std::size_t row, const std::string& cause) const {
    throw InputError(fmt::format("{}, row {}: {}", file_.name(), row + 1, cause));
  }

  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const std::vector<std::string>& fields = rows_[row].fields;
    return column < fields.size() && !folded_cell(fields[column]).empty() ? std::string_view(fields[column])
                                                                          : "";
  }

  [[nodiscard]] bool is_blank(std::size_t row) const {
    return filled(rows_[row]) == 0 || cell(row, 0).starts_with("# ");
  }

  void read_columns() {
    std::size_t width = 0;
    for (const CsvRecord& row : rows_) width = std::max(width, row.fields.size());
    for (std::size_t index = 0; index < width; ++index) {
      std::vector<std::size_t> rows;
      for (std::size_t row = header_ + 1; row < rows_.size(); ++row) {
        if (!is_blank(row) && !cell(row, index).empty()) rows.push_back(row);
      }
      if (!cell(header_, index).empty()) {
        add_column(index, rows);
      } else if (!rows.empty()) {
        fail(rows.front(), fmt::format("'{}' is in column {}, which has no heading in row {}",
                                       cell(rows.front(), index), index + 1, header_ + 1));
      }
    }
  }

  void add_column(std::size_t index, const std::vector<std::size_t>& rows) {
    const std::string name = name_for(cell(header_, index));
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
      fail(header_, fmt::format("this row must name the columns, and '{}' does not start with a letter",
                                cell(header_, index)));
    }
    if (std::ranges::count(columns_, name, &Column::name) > 0)
      fail(header_, fmt::format("two columns are named {}", name));
    std::vector<std::size_t> numbers;
    std::vector<std::size_t> words;
    for (const std::size_t row : rows) (number_for(cell(row, index)) ? numbers : words).push_back(row);
    const bool is_text = name == "name" || name == "description";
    if (!is_text && !columns_.empty() && !numbers.empty() && !words.empty()) {
      const bool of_numbers = numbers.size() >= words.size();
      const std::size_t odd = (of_numbers ? words : numbers).front();
      fail(odd,
           fmt::format("the column {} holds {}, but here it has '{}'; for no value, leave the cell empty",
                       name, of_numbers ? "numbers" : "words", cell(odd, index)));
    }
    if (!is_text && !columns_.empty()) refuse_units(index, words);
    const bool is_plain =
        std::ranges::all_of(words, [&](std::size_t row) { return is_plain_words(cell(row, index)); });
    if (!is_text && is_plain && !columns_.empty()) refuse_signs(index, words);
    columns_.push_back({index, name,
                        is_text || !is_plain ? Holds::text
                        : words.empty()      ? Holds::numbers
                                             : Holds::names});
  }

  // Or else "4 coins" and "7 coins" would be names, and arithmetic on them would never apply.
  void refuse_units(std::size_t column, const std::vector<std::size_t>& rows) const {
    const auto unit_in = [&](std::size_t row) {
      const std::string_view text = cell(row, column);
      const std::size_t start = text.find_first_not_of("+-0123456789");
      return start == 0 || start == std::string_view::npos || text[start] != ' ' ? ""
                                                                                 : text.substr(start + 1);
    };
    if (rows.empty() || unit_in(rows.front()).empty()) return;
    if (std::ranges::all_of(rows, [&](std::size_t row) { return unit_in(row) == unit_in(rows.front()); }))
      fail(rows.front(), fmt::format("'{}' has a unit; write the number alone", cell(rows.front(), column)));
  }

  // Or else "-1 coin" and "1 coin" would be one name.
  void refuse_signs(std::size_t column, const std::vector<std::size_t>& rows) const {
    for (const std::size_t row : rows) {
      const std::string text = folded_cell(cell(row, column));
      for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        const bool starts_a_word = at == 0 || text[at - 1] == ' ';
        if (starts_a_word && text[at] == '-' && std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0)
          fail(row, fmt::format("'{}' would lose its sign as a name; give the number a column of its own",
                                cell(row, column)));
      }
    }
  }

  [[nodiscard]] std::string whole_number(std::size_t row, const Column& column) const {
    const std::string_view text = cell(row, column.index);
    const double value = number_for(text).value_or(0);
    // 1,000 is one or a thousand, by the country.
    const std::size_t mark = text.find_last_of(".,");
    if (value != std::floor(value) || std::abs(value) > largest_integer ||
        (mark != std::string_view::npos && mark + 4 == text.size())) {
      fail(row, fmt::format("{} is '{}', but must be a whole number of up to nine digits, with no separators",
                            column.name, text));
    }
    return std::to_string(static_cast<std::int64_t>(value));
  }

  std::string key_of(std::size_t row) {
    const Column& first = columns_.front();
    const std::string_view written = cell(row, first.index);
    std::string key = number_for(written) ? whole_number(row, first) : name_for(written);
    if (key.empty())
      fail(row, fmt::format("the first column, {}, must say what this row is about", first.name));
    if (key == first.name) fail(row, "the headings come again here; remove this row");
    if (key == "total") fail(row, "a row of totals would count as one more of the things listed; remove it");
    const auto [earlier, is_new] = rows_by_key_.try_emplace(key, row);
    if (!is_new) fail(row, fmt::format("{} is already in row {}", key, earlier->second + 1));
    return key;
  }

  std::string facts_of(std::size_t row) {
    const std::string key = key_of(row);
    std::string line = fmt::format("{}({})", columns_.front().name, key);
    std::string_view name = cell(row, columns_.front().index);
    for (const Column& column : std::span(columns_).subspan(1)) {
      const std::string_view text = cell(row, column.index);
      if (text.empty()) continue;
      if (column.name == "name") {
        name = text;
        continue;
      }
      line += fmt::format("  {}({}) = {}", column.name, key,
                          column.holds == Holds::numbers ? whole_number(row, column)
                          : column.holds == Holds::names ? name_for(text)
                                                         : string_literal(text));
    }
    return name == key ? line : fmt::format("{}  name({}) = {}", line, key, string_literal(name));
  }

  const Source& file_;
  std::vector<CsvRecord> rows_;
  std::size_t header_ = 0;
  std::vector<Column> columns_;
  std::map<std::string, std::size_t> rows_by_key_;
};

}  // namespace

std::string facts_of_table(const Source& file) { return DataTable(file).facts(); }

}  // namespace ludex::gdl::infix
