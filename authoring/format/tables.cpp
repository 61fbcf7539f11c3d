#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "authoring/format/layout.h"

namespace ludex::formatting {
namespace {

// A lexeme that could start a cell of a table, since a space comes before it.
struct TabStop {
  // What sort of place it is, and how many of that sort come before it on its line.
  using Sort = std::pair<std::string_view, std::size_t>;

  std::size_t lexeme = 0;
  std::size_t row = 0;
  Sort sort;
  std::size_t padding = 0;       // as written
  std::size_t number_width = 0;  // if the cell is a number, which may be flush right
  std::optional<std::size_t> column = {};
};

struct TableColumn {
  std::size_t written = 0;  // where the author has it
  bool flush_right = false;
  std::vector<std::size_t> stops;
  std::size_t heading = no_lexeme;  // a comment that holds it in its place
};

class TableAligner {
 public:
  TableAligner(const Outline& outline, const LexemeSpots& written, LexemeSpots& spots)
      : outline_(outline), lexemes_(outline.lexemes), written_(written), spots_(spots) {}

  void run() {
    find_stops();
    find_columns(true);
    find_columns(false);
    take_in_edited_rows();
    std::ranges::stable_sort(columns_, {}, &TableColumn::written);
    for (const TableColumn& column : columns_) pad(column);
    // Lines that hang under a padded lexeme move with it.
    for (std::size_t index = 0; index < spots_.size(); ++index) find_column(spots_, index);
  }

 private:
  [[nodiscard]] std::string_view place_of(std::size_t index) const {
    const Lexeme& lexeme = lexemes_[index];
    if (lexeme.is_comment()) return "comment";
    if (outline_.starts_sentence(index)) return "sentence";
    const bool leads_term = lexeme.opens() || lexeme.prefix;
    if (lexeme.keyword || (lexeme.kind == Lexeme::Kind::sign && !leads_term)) return lexeme.text;
    return lexemes_[index - 1].is(",") ? "argument" : "operand";
  }

  [[nodiscard]] std::size_t number_width_at(std::size_t index) const {
    const std::size_t digits = lexemes_[index].is("-") && lexemes_[index].prefix ? index + 1 : index;
    return lexemes_[digits].kind == Lexeme::Kind::number ? spots_[digits].width + digits - index : 0;
  }

  void find_stops() {
    std::map<std::string_view, std::size_t> so_far;
    std::size_t row = 0;
    for (std::size_t index = 0; index < spots_.size(); ++index) {
      const LexemeSpot& spot = spots_[index];
      row += spot.breaks;
      if (spot.breaks > 0) so_far.clear();
      if (spot.breaks > 0 || spot.gap == 0) continue;
      const std::string_view place = place_of(index);
      const std::size_t gap = written_[index].column - written_[index - 1].end();
      stops_.push_back(
          {index, row, {place, so_far[place]++}, gap - std::min(gap, spot.gap), number_width_at(index)});
    }
  }

  // A column may pass over one row that does not fit it, and a few that have nothing of its sort.
  void find_columns(bool flush_right) {
    constexpr std::size_t most_rows_apart = 8;
    std::vector<TableColumn> found;
    std::map<TabStop::Sort, std::size_t> met;
    std::map<std::pair<TabStop::Sort, std::size_t>, std::pair<std::size_t, std::size_t>> latest;
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      const TabStop& stop = stops_[index];
      const std::size_t count = ++met[stop.sort];
      if (stop.column || (flush_right && stop.number_width == 0)) continue;
      const std::size_t written = written_[stop.lexeme].column + (flush_right ? stop.number_width - 1 : 0);
      const auto [entry, added] = latest.try_emplace({stop.sort, written});
      auto& [column, last_count] = entry->second;
      if (added || count > last_count + 2 ||
          stop.row > stops_[found[column].stops.back()].row + most_rows_apart) {
        column = found.size();
        found.push_back({written, flush_right, {}});
      }
      found[column].stops.push_back(index);
      last_count = count;
    }
    for (TableColumn& column : found) {
      column.heading = heading_of(column);
      if (!is_deliberate(column)) continue;
      for (const std::size_t stop : column.stops) stops_[stop].column = columns_.size();
      columns_.push_back(std::move(column));
    }
  }

  // A comment above the first row, which has a word just there or is spaced out itself.
  [[nodiscard]] std::size_t heading_of(const TableColumn& column) const {
    const auto is_padded = [&](std::size_t stop) { return stops_[stop].padding > 0; };
    if (column.stops.size() < 2 || std::ranges::none_of(column.stops, is_padded)) return no_lexeme;
    std::size_t above = stops_[column.stops.front()].lexeme;
    while (spots_[above].breaks == 0) --above;
    while (above > 0 && spots_[above].breaks == 1) {
      --above;
      if (!lexemes_[above].is_comment() || spots_[above].breaks == 0) break;
      const std::string_view text = lexemes_[above].text;
      const std::size_t at = column.written - written_[above].column;
      if (at == 0 || at >= text.size()) continue;
      if (text.find("  ") != std::string_view::npos || (text[at - 1] == ' ' && text[at] != ' ')) return above;
    }
    return no_lexeme;
  }

  // Rows that are spaced alike line up by chance.
  [[nodiscard]] bool is_deliberate(const TableColumn& column) const {
    const auto differ = [&](std::size_t TabStop::*field) {
      return std::ranges::any_of(column.stops, [&](std::size_t stop) {
        return stops_[stop].*field != stops_[column.stops.front()].*field;
      });
    };
    return (column.heading != no_lexeme || differ(&TabStop::padding)) &&
           (!column.flush_right || differ(&TabStop::number_width));
  }

  // Padding that lines up with nothing, beside a table, is that of a row that has been edited.
  void take_in_edited_rows() {
    std::map<std::pair<std::size_t, TabStop::Sort>, std::size_t> column_at;
    std::set<std::size_t> edited;
    for (const TabStop& stop : stops_) {
      if (stop.column) column_at[{stop.row, stop.sort}] = *stop.column;
      if (!stop.column && stop.padding > 0) edited.insert(stop.row);
    }
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      const TabStop& stop = stops_[index];
      if (stop.column || !edited.contains(stop.row)) continue;
      auto beside = column_at.find({stop.row - 1, stop.sort});
      if (beside == column_at.end()) beside = column_at.find({stop.row + 1, stop.sort});
      if (beside != column_at.end()) columns_[beside->second].stops.push_back(index);
    }
  }

  void pad(const TableColumn& column) {
    const auto edge_of = [&](std::size_t stop) {
      return spots_[stops_[stop].lexeme].column + (column.flush_right ? stops_[stop].number_width : 0);
    };
    std::size_t edge = edge_of(std::ranges::max(column.stops, {}, edge_of));
    if (column.heading != no_lexeme) {
      const std::size_t into_heading = column.written - written_[column.heading].column;
      edge = std::max(edge, spots_[column.heading].column + into_heading + (column.flush_right ? 1 : 0));
    }
    for (const std::size_t stop : column.stops) {
      std::size_t index = stops_[stop].lexeme;
      spots_[index].padding = edge - edge_of(stop);
      for (; index < spots_.size() && spots_[index].breaks == 0; ++index) find_column(spots_, index);
    }
  }

  const Outline& outline_;
  const std::vector<Lexeme>& lexemes_;
  const LexemeSpots& written_;
  LexemeSpots& spots_;
  std::vector<TabStop> stops_;
  std::vector<TableColumn> columns_;
};

}  // namespace

void align_tables(const Outline& outline, const LexemeSpots& written, LexemeSpots& spots) {
  TableAligner(outline, written, spots).run();
}

}  // namespace ludex::formatting
