#include "match/lists/list_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "gdl/diagnostics.h"

namespace ludex::lists {
namespace {

using Rows = std::span<const Row>;
using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view heading, Words words) {
  return std::ranges::count(words, letters_of(heading)) > 0;
}

bool names_the_list(std::string_view heading) {
  return is_one_of(heading, {"deck", "deckname", "deckid", "decklist", "list", "listname", "listid",
                             "archetype", "army", "player", "pilot"});
}

// Columns of numbers that may stand beside the counts. Any other is taken for an item that the game lacks.
bool is_about_the_list(std::string_view heading) {
  return names_the_list(heading) ||
         is_one_of(heading, {"",      "name",  "id",   "no",   "index", "total",  "sum",
                             "size",  "cards", "win",  "wins", "loss",  "losses", "games",
                             "score", "rank",  "year", "note", "notes", "number", "winrate"});
}

std::optional<std::size_t> column_of_counts(const Row& row, const ItemNames& names) {
  if (row.filled() < 2 || row.has_a_number()) return std::nullopt;
  for (const std::string_view word : {"count", "qty", "quantity", "copies", "amount", "number"}) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (letters_of(row[column]) == word && !names.find(word)) return column;
    }
  }
  return std::nullopt;
}

std::size_t column_of_cards(const Row& header, Rows rows, std::size_t counts, const ItemNames& names) {
  constexpr std::size_t sample = 100;
  std::vector<std::ptrdiff_t> known(header.cells.size(), -1);
  for (std::size_t column = 0; column < known.size(); ++column) {
    if (column == counts || names_the_list(header[column])) continue;
    known[column] = std::ranges::count_if(rows.first(std::min(sample, rows.size())), [&](const Row& row) {
      return names.find(row[column]).has_value();
    });
  }
  return std::ranges::max_element(known) - known.begin();
}

bool marks_a_sideboard(std::string_view heading, std::string_view cell) {
  return names_a_sideboard(cell) ||
         (names_a_sideboard(heading) && is_one_of(cell, {"yes", "true", "y", "x"}));
}

// Deck,Card,Count, with any other columns, in any order.
std::vector<DeckLine> row_for_each_card(const Row& header, Rows rows, std::size_t counts,
                                        const gdl::Source& source, const ItemNames& names) {
  const std::size_t cards = column_of_cards(header, rows, counts, names);
  std::map<std::size_t, std::string> list_names;  // by column; an empty cell repeats the one above
  std::vector<std::size_t> boards;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (column == cards) continue;
    if (names_the_list(header[column]) ||
        (header[column] == "name" && header[cards].find("name") == std::string::npos))
      list_names[column] = "";
    if (is_one_of(header[column], {"board", "section", "zone", "category", "categories"}) ||
        names_a_sideboard(header[column]))
      boards.push_back(column);
  }
  std::vector<DeckLine> lines;
  for (const Row& row : rows) {
    if (!names.find(row[cards]) && (row.is_a_title() || row.is_a_total() || column_of_counts(row, names))) {
      lines.push_back(row.is_a_title() ? read_deck_line(row, source, names) : DeckLine{});
    } else {
      lines.push_back(card_line(row[cards], row[counts], names));
    }
    DeckLine& line = lines.back();
    line.place = row.line;
    // Only in a text does an empty line set a sideboard apart.
    if (line.kind == DeckLine::Kind::empty) line.kind = DeckLine::Kind::comment;
    if (line.kind != DeckLine::Kind::card) continue;
    for (const std::size_t column : boards) line.aside |= marks_a_sideboard(header[column], row[column]);
    for (auto& [column, name] : list_names) {
      if (!row[column].empty()) name = row[column];
      line.list += name + '\n';
    }
  }
  return lines;
}

// The header has the items. An empty cell is 0.
std::vector<DeckLine> row_for_each_list(const Row& header, Rows rows, const ItemNames& names) {
  std::vector<DeckLine> headings;
  for (const CsvCell& cell : header.cells) {
    DeckLine& heading = headings.emplace_back(card_line(cell.text, "0", names));
    heading.place = cell.place;
    if (!heading.item) heading.fault = names.complaint("this column", heading.name);
  }
  std::vector<DeckLine> lines;
  for (const Row& row : rows) {
    if (row.is_a_title() || row.is_a_total() || (!row.has_a_number() && row.count_items(names) > 1)) continue;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (row[column].empty()) continue;
      DeckLine line{.kind = DeckLine::Kind::card,
                    .fault = "this cell has no heading",
                    .place = row.cells[column].place};
      if (column < headings.size() && headings[column].item) {
        line.item = headings[column].item;
        line.set_count(row[column]);
      } else if (column < headings.size()) {
        if (!count_in(row[column]) || is_about_the_list(header[column])) continue;
        line = headings[column];
      }
      line.list = fmt::to_string(&row - rows.data());
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

// Empty unless two columns or more have numbers. The items are in the same column as in `sample`.
std::optional<std::vector<DeckLine>> column_for_each_list(const Row& header, Rows rows, const Row& sample,
                                                          const ItemNames& names) {
  std::size_t cards = 0;
  while (!names.find(sample[cards])) ++cards;
  std::vector<DeckLine> lines;
  std::size_t lists = 0;
  for (std::size_t column = 0; column < std::max(header.cells.size(), sample.cells.size()); ++column) {
    const bool has_numbers =
        std::ranges::any_of(rows, [&](const Row& row) { return number_in(row[column]).has_value(); });
    const bool is_an_index = column < cards && is_about_the_list(header[column]);
    if (column == cards || !has_numbers || is_an_index || header[column] == "total") continue;
    ++lists;
    bool aside = names_a_sideboard(header[column]);
    for (const Row& row : rows) {
      const bool is_known = names.find(row[cards]).has_value();
      aside |= !is_known && names_a_sideboard(row[cards]);
      if (!is_known && (!count_in(row[column]) || row.is_a_total())) continue;
      DeckLine& line =
          lines.emplace_back(card_line(row[cards], row[column].empty() ? "0" : row[column], names));
      line.place = is_known && column < row.cells.size() ? row.cells[column].place : row.line;
      line.list = fmt::to_string(column);
      line.aside |= aside;
    }
  }
  return lists < 2 ? std::nullopt : std::optional(std::move(lines));
}

}  // namespace

std::optional<std::vector<DeckLine>> lines_of_table(const std::vector<Row>& all_rows,
                                                    const gdl::Source& source, const ItemNames& names) {
  const Rows rows = all_rows;
  std::optional<std::size_t> first_wide_row;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Row& row = rows[at];
    const std::size_t items = row.count_items(names);
    if (items > 1 && !row.has_a_number()) {
      std::vector<DeckLine> lines = row_for_each_list(row, rows.subspan(at + 1), names);
      if (lines.empty()) throw gdl::SourceError(row.line, "no list follows this header", source);
      return lines;
    }
    if (const auto counts = column_of_counts(row, names))
      return row_for_each_card(row, rows.subspan(at + 1), *counts, source, names);
    if (items == 0 && !first_wide_row && row.cells.size() > 2 && row.filled() > 1) first_wide_row = at;
    if (items == 0 && read_deck_line(row, source, names).item) break;
    if (items == 0 || row.filled() == 1) continue;
    if (!first_wide_row) break;
    return column_for_each_list(rows[*first_wide_row], rows.subspan(*first_wide_row + 1), row, names);
  }
  return std::nullopt;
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

}  // namespace ludex::lists
