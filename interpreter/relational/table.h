#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "gdl/term.h"

namespace ludex::relational {

using Row = std::uint32_t;
using Column = std::uint32_t;
inline constexpr Row no_row = ~Row{0};

// Tuples of one width, in the order they were added.
class TupleTable {
 public:
  explicit TupleTable(std::size_t width) : width_(width) {}

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] Row size() const { return size_; }
  // Valid until the next append.
  [[nodiscard]] const Term* operator[](Row row) const { return cells_.data() + row * width_; }
  // Changes whenever rows are removed.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  // Throws LimitError if the table is full.
  void append(const Term* tuple) {
    if (size_ == capacity_) grow();
    Term* cells = cells_.data() + size_++ * width_;
    for (std::size_t column = 0; column < width_; ++column) cells[column] = tuple[column];
  }
  void clear() {
    size_ = 0;
    ++generation_;
  }
  // The row stays, so that the indexes do, but no search finds it.
  void strike_out(Row row) { std::fill_n(cells_.data() + row * width_, width_, struck_out); }
  [[nodiscard]] bool is_struck_out(Row row) const { return width_ > 0 && *(*this)[row] == struck_out; }

 private:
  static constexpr Term struck_out{limits::terms};

  void grow();

  std::size_t width_;
  Row size_ = 0;
  Row capacity_ = 0;
  std::uint64_t generation_ = 0;
  std::vector<Term> cells_;
};

// Finds a table's rows by some of its columns. With no columns, it finds them all.
class Index {
 public:
  explicit Index(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // Call it after the table changes, and never in the middle of a search.
  void update(const TupleTable& table) {
    // Most tables have a row or two, which are quicker to read than to hash.
    constexpr Row few_rows = 6;
    scans_ = table.size() <= few_rows || columns_.empty();
    if (!scans_ && (indexed_ != table.size() || generation_ != table.generation())) catch_up(table);
  }

  // `key` holds a term for each of the columns. The newest row comes first.
  [[nodiscard, gnu::always_inline]] Row first(const TupleTable& table, const Term* key) const {
    if (scans_) return matching(table, key, table.size() - 1);
    std::uint64_t hash = 0;
    for (std::size_t part = 0; part < columns_.size(); ++part) hash = hash_step(hash, key[part]);
    return matching(table, key, buckets_[bucket_of(hash)]);
  }
  [[nodiscard]] Row next(const TupleTable& table, const Term* key, Row row) const {
    return matching(table, key, before(row));
  }

 private:
  [[nodiscard]] std::size_t bucket_of(std::uint64_t hash) const { return hash >> shift_; }
  [[nodiscard]] Row before(Row row) const { return scans_ ? row - 1 : earlier_[row]; }
  [[nodiscard]] Row matching(const TupleTable& table, const Term* key, Row row) const {
    for (; row != no_row; row = before(row)) {
      const Term* tuple = table[row];
      std::size_t same = 0;
      while (same < columns_.size() && tuple[columns_[same]] == key[same]) ++same;
      if (same == columns_.size() && (same > 0 || !table.is_struck_out(row))) break;
    }
    return row;
  }
  void catch_up(const TupleTable& table);

  std::vector<Column> columns_;
  std::vector<Row> buckets_ = {no_row, no_row};
  std::vector<Row> earlier_ = {no_row};
  bool scans_ = true;
  unsigned shift_ = 63;
  Row indexed_ = 0;
  std::uint64_t generation_ = 0;
};

// A table without duplicates.
class TupleSet {
 public:
  explicit TupleSet(std::size_t width);

  [[nodiscard]] const TupleTable& table() const { return table_; }
  [[nodiscard]] Row size() const { return table_.size(); }
  [[nodiscard]] const Term* operator[](Row row) const { return table_[row]; }
  [[nodiscard]] Row find(const Term* tuple) const { return index_.first(table_, tuple); }

  // The tuple's row, and whether it is new.
  std::pair<Row, bool> insert(const Term* tuple) {
    if (const Row known = find(tuple); known != no_row) return {known, false};
    table_.append(tuple);
    index_.update(table_);
    return {table_.size() - 1, true};
  }
  void clear() {
    table_.clear();
    index_.update(table_);
  }

 private:
  TupleTable table_;
  Index index_;
};

// Tables hold only terms, so a row number that rides along in one is disguised.
constexpr Term row_as_term(Row row) { return Term{row}; }
constexpr Row term_as_row(Term term) { return bits_of(term); }

}  // namespace ludex::relational
