#include "match/lists/cells.h"

#include <algorithm>
#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <sstream>

#include "base/numbers.h"
#include "gdl/csv.h"
#include "gdl/diagnostics.h"

namespace ludex::lists {
namespace {

// Neither library gives places, so the text is looked for from the previous cell on.
CsvCell cell_within(gdl::Span area, std::string_view text, const gdl::Source& source) {
  const std::size_t at = source.text(area).find(text);
  const gdl::Span place{area.offset + static_cast<std::uint32_t>(at),
                        static_cast<std::uint32_t>(text.size())};
  return {std::string(trimmed(folded(text))),
          at == std::string_view::npos ? gdl::Span{area.offset, 0} : place};
}

std::vector<Row> csv_rows(const gdl::Source& source, char separator, std::size_t most) {
  std::vector<Row> rows;
  for (const auto& [line, fields] : gdl::csv_records(source, separator, most)) {
    Row& row = rows.emplace_back(Row{line, {}});
    std::uint32_t offset = line.offset;
    for (const std::string& field : fields) {
      row.cells.push_back(cell_within({offset, line.offset + line.length - offset}, field, source));
      offset = row.cells.back().place.offset + row.cells.back().place.length;
    }
    while (!row.cells.empty() && row.cells.back().text.empty()) row.cells.pop_back();
  }
  return rows;
}

// MTGO writes <Cards Quantity="4" Sideboard="false" Name="..."/>, and Cockatrice <card number="4"
// name="..."/> inside <zone name="main">.
void add_xml_cards(const boost::property_tree::ptree& element, bool in_side_zone, const gdl::Source& source,
                   std::vector<Row>& rows) {
  for (const auto& [tag, child] : element) {
    const std::string name = child.get("<xmlattr>.Name", child.get("<xmlattr>.name", ""));
    add_xml_cards(child, tag == "zone" && name != "main", source, rows);
    if (tag != "Cards" && tag != "card") continue;
    const std::uint32_t from = rows.back().line.offset + rows.back().line.length;
    const CsvCell card =
        cell_within({from, static_cast<std::uint32_t>(source.text().size()) - from}, name, source);
    const CsvCell count{child.get("<xmlattr>.Quantity", child.get("<xmlattr>.number", "")), card.place};
    const bool is_aside = in_side_zone || folded(child.get("<xmlattr>.Sideboard", "")) == "true";
    rows.push_back({card.place, {count, card, {is_aside ? "sideboard" : "", card.place}}});
  }
}

std::vector<Row> xml_rows(const gdl::Source& source) {
  // The parser recurses as deep as the elements nest.
  constexpr int most_tags = 5000;
  if (std::ranges::count(source.text(), '<') > most_tags)
    throw gdl::SourceError({}, "this XML is too long to be a deck", source);
  boost::property_tree::ptree tree;
  std::istringstream text{std::string(source.text())};
  try {
    read_xml(text, tree);
  } catch (const boost::property_tree::xml_parser_error& error) {
    throw InputError(
        fmt::format("{}:{}: this XML is damaged: {}", source.name(), error.line(), error.message()));
  }
  std::vector<Row> rows = {{{}, {{"count", {}}, {"card", {}}, {"board", {}}}}};
  add_xml_cards(tree, false, source, rows);
  return rows;
}

bool holds_a_number(const CsvCell& cell) { return number_in(cell.text).has_value(); }

}  // namespace

std::size_t Row::filled() const {
  return std::ranges::count_if(cells, [](const CsvCell& cell) { return !cell.text.empty(); });
}

std::size_t Row::count_items(const ItemNames& names) const {
  return std::ranges::count_if(cells, [&](const CsvCell& cell) { return names.find(cell.text).has_value(); });
}

bool Row::has_a_number() const { return std::ranges::any_of(cells, holds_a_number); }

bool Row::is_a_total() const {
  return std::ranges::any_of(cells, [](const CsvCell& cell) { return trimmed(cell.text, " :") == "total"; });
}

bool Row::is_a_title() const {
  return !has_a_number() && (filled() <= 1 || (*this)[0].starts_with('#') || (*this)[0].starts_with("//"));
}

std::vector<Row> rows_of(const gdl::Source& source) {
  if (trimmed(source.text(), " \t\n").starts_with('<')) return xml_rows(source);
  // The separator is the one that sets the most numbers apart. Commas come last, as they may be decimal ones.
  const char separator = std::ranges::max({'\t', ';', ','}, {}, [&](char tried) {
    constexpr std::size_t sample = 100;
    std::pair<std::size_t, std::size_t> numbers_and_cells;
    for (const Row& row : csv_rows(source, tried, sample)) {
      if (row.cells.size() > 1) numbers_and_cells.first += std::ranges::count_if(row.cells, holds_a_number);
      numbers_and_cells.second += row.cells.size();
    }
    return numbers_and_cells;
  });
  return csv_rows(source, separator, SIZE_MAX);
}

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::optional<double> number_in(std::string_view cell) {
  std::string text(trimmed(cell, " \"+="));
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = text.ends_with('.') ? std::nullopt : read_number<double>(text);
  return value && std::abs(*value) <= largest_integer ? value : std::nullopt;
}

std::optional<std::int64_t> count_in(std::string_view cell) {
  const std::optional<double> value = number_in(trimmed(cell, "x "));
  if (!value || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

}  // namespace ludex::lists
