#include "learn/prior/matrix_file.h"

#include <cmath>
#include <span>

#include "gdl/diagnostics.h"
#include "match/lists/cells.h"

namespace ludex::learn {
namespace {

using lists::CsvCell;
using lists::Row;

class MatrixReader {
 public:
  MatrixReader(const gdl::Source& source, const prior::ListSpace& space, const TermStore& terms)
      : source_(source),
        space_(space),
        terms_(terms),
        names_(space.items(), terms),
        lines_(space.items().size()),
        moments_{{}, prior::Matrix(lines_.size())} {}

  prior::Moments read() {
    const std::vector<Row> rows = lists::rows_of(source_);
    const auto header =
        std::ranges::find_if(rows, [&](const Row& row) { return row.count_items(names_) > 1; });
    if (header == rows.end()) {
      fail(rows.empty() ? gdl::Span{} : rows.front().line,
           "no line names this game's items, such as " + names_.example() + ", as the top of a matrix must");
    }
    read_header(*header);
    std::for_each(header + 1, rows.end(), [&](const Row& row) { read_row(row); });
    for (std::size_t item = 0; item < lines_.size(); ++item) {
      if (moments_.covariance[item].empty())
        fail(header->line, fmt::format("there is no row for {}", name_of(item)));
    }
    check_symmetry();
    if (!prior::is_a_covariance(moments_.covariance))
      fail(header->line, "this is not a covariance matrix: it gives some sum of counts a negative variance");
    if (moments_.mean.empty())
      moments_.mean = prior::model_of(nullptr, space_)->estimate(prior::Counts(lines_.size()));
    return moments_;
  }

 private:
  [[noreturn]] void fail(gdl::Span span, const std::string& cause) const {
    throw gdl::SourceError(span, cause, source_);
  }
  [[noreturn]] void fail(const CsvCell& cell, const std::string& cause) const { fail(cell.place, cause); }

  [[nodiscard]] std::string name_of(std::size_t item) const { return terms_.text(space_.items()[item]); }

  [[nodiscard]] std::size_t item_named(const CsvCell& cell) const {
    const std::optional<Term> item = names_.find(cell.text);
    if (!item) fail(cell, names_.complaint("this", cell.text));
    return std::ranges::find(space_.items(), *item) - space_.items().begin();
  }

  static std::span<const CsvCell> without_margin(const Row& row) {
    return {std::ranges::find_if(row.cells, [](const CsvCell& cell) { return !cell.text.empty(); }),
            row.cells.end()};
  }

  void read_header(const Row& header) {
    const std::span<const CsvCell> cells = without_margin(header);
    for (const CsvCell& cell : cells) {
      if (&cell == cells.data() && !names_.find(cell.text)) continue;  // the corner
      if (std::ranges::count(columns_, item_named(cell)) > 0) fail(cell, "this column comes twice");
      columns_.push_back(item_named(cell));
    }
    for (std::size_t item = 0; item < lines_.size(); ++item) {
      if (std::ranges::count(columns_, item) == 0)
        fail(header.line, fmt::format("there is no column for {}", name_of(item)));
    }
  }

  void read_row(const Row& row) {
    if (row.is_a_total() || (row.is_a_title() && row.count_items(names_) == 0)) return;
    const std::span<const CsvCell> cells = without_margin(row);
    const std::string label = lists::letters_of(cells.front().text);
    const bool is_the_mean = label == "mean" || label == "means" || label == "average";
    std::vector<double>& values =
        is_the_mean ? moments_.mean : moments_.covariance[item_named(cells.front())];
    if (!values.empty()) fail(cells.front(), "this row comes twice");
    if (cells.size() != columns_.size() + 1)
      fail(row.line, fmt::format("this row has {} numbers, not {}", cells.size() - 1, columns_.size()));
    if (!is_the_mean) lines_[item_named(cells.front())] = row.line;
    values.resize(columns_.size());
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::optional<double> value = lists::number_in(cells[column + 1].text);
      if (!value) fail(cells[column + 1], "this is not a number");
      if (is_the_mean && *value < 0) fail(cells[column + 1], "a mean cannot be negative");
      values[columns_[column]] = *value;
    }
  }

  void check_symmetry() {
    constexpr double rounding = 0.01;
    prior::Matrix& matrix = moments_.covariance;
    for (std::size_t row = 0; row < matrix.size(); ++row) {
      for (std::size_t column = 0; column < row; ++column) {
        double& entry = matrix[row][column];
        double& mirrored = matrix[column][row];
        if (std::abs(entry - mirrored) > rounding * std::max(1.0, std::abs(entry))) {
          fail(lines_[row],
               fmt::format("the matrix is not symmetric: this row has {} for {}, whose row has {} for {}",
                           entry, name_of(column), mirrored, name_of(row)));
        }
        entry = mirrored = (entry + mirrored) / 2;
      }
    }
  }

  const gdl::Source& source_;
  const prior::ListSpace& space_;
  const TermStore& terms_;
  lists::ItemNames names_;
  std::vector<std::size_t> columns_;  // the item of each
  std::vector<gdl::Span> lines_;      // of each item's row
  prior::Moments moments_;
};

}  // namespace

prior::Moments read_matrix(const gdl::Source& source, const prior::ListSpace& space, const TermStore& terms) {
  return MatrixReader(source, space, terms).read();
}

}  // namespace ludex::learn
