#include "match/lists/list_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "gdl/diagnostics.h"

namespace ludex::lists {
namespace {

bool is_a_total(const Row& row) { return std::ranges::count(row.cells, "total", letters_of) > 0; }

// Columns of numbers that may stand beside the counts. Any other is taken for an item that the game lacks.
bool is_about_the_list(std::string_view heading) {
  constexpr std::array words = {"deck",   "list",    "name",   "id",    "no",   "index", "player",
                                "total",  "sum",     "size",   "cards", "win",  "wins",  "loss",
                                "losses", "games",   "score",  "rank",  "year", "note",  "notes",
                                "number", "winrate", "deckid", "listid"};
  const std::string letters = letters_of(heading);
  return letters.empty() || std::ranges::count(words, letters) > 0;
}

class ListTableReader {
 public:
  ListTableReader(const gdl::Source& source, const ItemNames& names)
      : source_(source), names_(names), rows_(rows_of(source, Comments::whole_lines)) {}

  std::vector<FoundList> read(const IsWhole& is_whole) {
    const auto first =
        std::ranges::find_if(rows_, [&](const Row& row) { return names_.count_among(row.cells) > 0; });
    if (first == rows_.end()) return {};
    const auto counts = std::ranges::count_if(
        first->cells, [&](std::string_view cell) { return count_in(cell) && !names_.find(cell); });
    if (counts == 0 && names_.count_among(first->cells) > 1) {
      for (auto row = first + 1; row != rows_.end(); ++row) read_list(*first, *row);
      if (lists_.empty() && !diagnostics_.has_errors())
        diagnostics_.error(first->line, "no list follows this header");
    } else if (!read_columns(first, is_whole)) {
      return {};
    }
    if (diagnostics_.has_errors()) throw gdl::SourceError(diagnostics_, source_);
    return std::move(lists_);
  }

 private:
  void read_count(std::string_view cell, Term item, ItemList& list) {
    const std::optional<std::int64_t> count = cell.empty() ? 0 : count_in(cell);
    if (count && *count >= 0) {
      list[item] += *count;
    } else {
      diagnostics_.error(span_of(cell, source_), "a count must be a whole number from 0, not '{}'",
                         source_.quote(span_of(cell, source_)));
    }
  }

  void read_list(const Row& header, const Row& row) {
    // A title or the header again.
    const bool has_no_number =
        std::ranges::none_of(row.cells, [](std::string_view cell) { return number_in(cell).has_value(); });
    const auto filled = std::ranges::count_if(row.cells, std::not_fn(&std::string_view::empty));
    if ((has_no_number && (filled == 1 || names_.count_among(row.cells) > 1)) || is_a_total(row)) return;
    ItemList list;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string_view cell = row.cells[column];
      if (column >= header.cells.size()) {
        if (!cell.empty()) diagnostics_.error(span_of(cell, source_), "this cell has no heading");
      } else if (const std::optional<Term> item = names_.find(header.cells[column])) {
        read_count(cell, *item, list);
      } else if (const std::string_view heading = header.cells[column];
                 count_in(cell) && !is_about_the_list(heading)) {
        diagnostics_.error(span_of(heading, source_), "this column names nothing that the game has{}",
                           names_.help(heading));
      }
    }
    lists_.push_back({std::move(list), origin_at(row.line, source_)});
  }

  // A single list may have other numbers beside its counts, so two columns must be whole lists.
  bool read_columns(std::vector<Row>::iterator first, const IsWhole& is_whole) {
    const Cells header = first == rows_.begin() ? Cells{} : std::prev(first)->cells;
    if (first->cells.size() < 3 || std::ranges::any_of(header, heads_the_counts)) return false;
    std::map<std::size_t, ItemList> columns;
    for (auto row = first; row != rows_.end(); ++row) {
      if (is_a_total(*row)) continue;
      const std::optional<Term> item = names_.find(row->cells.front());
      if (!item)
        diagnostics_.error(row->line, "this line names nothing that the game has{}",
                           names_.help(row->cells.front()));
      for (std::size_t column = 1; item && column < row->cells.size(); ++column) {
        if (!row->cells[column].empty() && (column >= header.size() || letters_of(header[column]) != "total"))
          read_count(row->cells[column], *item, columns[column]);
      }
    }
    for (const auto& [column, list] : columns)
      lists_.push_back({list, fmt::format("{}: the list in column {}", source_.name(), column + 1)});
    return std::ranges::count_if(lists_, is_whole, &FoundList::items) >= 2;
  }

  const gdl::Source& source_;
  const ItemNames& names_;
  std::vector<Row> rows_;
  std::vector<FoundList> lists_;
  gdl::Diagnostics diagnostics_;
};

}  // namespace

std::vector<FoundList> read_table(const gdl::Source& source, const ItemNames& names,
                                  const IsWhole& is_whole) {
  return ListTableReader(source, names).read(is_whole);
}

std::string format_table(const std::vector<std::vector<int>>& lists, const std::vector<Term>& items,
                         const TermStore& terms) {
  std::string text = "list";
  for (const Term item : items) {
    std::string name = terms.text(item);
    // The reader passes over these, and a spreadsheet would split at them or take them for a formula.
    std::erase_if(
        name, [](char letter) { return std::string_view(",;\"=+@").find(letter) != std::string_view::npos; });
    text += "," + name;
  }
  for (std::size_t index = 0; index < lists.size(); ++index)
    text += fmt::format("\n{},{}", index + 1, fmt::join(lists[index], ","));
  return text + "\n";
}

std::string origin_at(gdl::Span line, const gdl::Source& source) {
  return fmt::format("{}:{}: this list", source.name(), source.line_number(line));
}

gdl::Span span_of(std::string_view cell, const gdl::Source& source) {
  return {static_cast<std::uint32_t>(cell.data() - source.text().data()),
          static_cast<std::uint32_t>(cell.size())};
}

}  // namespace ludex::lists
