#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "gdl/term.h"
#include "interpreter/relational/raw_vector.h"

// A `tuple` or `key` here is anything that gives a term for an index. A caller that knows its width passes
// that as `Width`, which unrolls the loops.
namespace ludex::relational {

using Row = std::uint32_t;
using Column = std::uint32_t;
inline constexpr Row no_row = ~Row{0};
inline constexpr std::size_t any_width = ~std::size_t{0};
inline constexpr std::size_t widest_unrolled = 6;

// Gives `use` the width as a template argument.
template <std::size_t Width = 0, class Use>
[[gnu::always_inline]] inline auto with_width(std::size_t width, const Use& use) {
  if constexpr (Width > widest_unrolled) {
    return use.template operator()<any_width>();
  } else {
    return width == Width ? use.template operator()<Width>() : with_width<Width + 1>(width, use);
  }
}

// Whether `test` holds of each index below the width.
template <std::size_t Width, class Test>
[[gnu::always_inline]] inline bool all_columns(std::size_t width, const Test& test) {
  if constexpr (Width == any_width) {
    for (std::size_t column = 0; column != width; ++column) {
      if (!test(column)) return false;
    }
  } else {
#pragma GCC unroll 8
    for (std::size_t column = 0; column != Width; ++column) {
      if (!test(column)) return false;
    }
  }
  return true;
}

template <std::size_t Width, class Tuple>
[[gnu::always_inline]] inline void copy_tuple(const Tuple& tuple, std::size_t width, Term* cells) {
  all_columns<Width>(width, [&](std::size_t column) {
    cells[column] = tuple[column];
    return true;
  });
}

// Chosen so that the points of small grids, in up to four dimensions, do not collide.
inline constexpr std::uint32_t hash_multiplier = 0xD21C'7851U;

// Use its high bits.
template <std::size_t Width, class Tuple>
[[gnu::always_inline]] inline std::uint32_t hash_of(const Tuple& tuple, std::size_t width) {
  std::uint32_t hash = 0;
  all_columns<Width>(width, [&](std::size_t column) {
    hash = (hash + bits_of(tuple[column])) * hash_multiplier;
    return true;
  });
  return hash;
}

class TableAssembler;

// Tuples of one width, in the order they were added.
class TupleTable {
 public:
  // This many terms may be read from the start of any row, so that one copy suits most widths.
  static constexpr std::size_t readable = 8;

  // A table that has never had more rows than this is quicker to read than to index.
  static constexpr Row few_rows = 2;

  explicit TupleTable(std::size_t width) : width_(width) {}

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] Row size() const { return size_; }
  [[nodiscard]] bool is_small() const { return capacity_ <= few_rows; }
  // Valid until the next append.
  [[nodiscard]] const Term* operator[](Row row) const { return cells_.data() + row * width_; }
  [[nodiscard]] Term* operator[](Row row) { return cells_.data() + row * width_; }

  // Throws LimitError if the table is full.
  template <std::size_t Width = any_width>
  void append(const Term* tuple) {
    if (size_ == capacity_) [[unlikely]]
      grow();
    overwrite<Width>(size_++, tuple);
  }
  template <std::size_t Width = any_width>
  void overwrite(Row row, const Term* tuple) {
    copy_tuple<Width>(tuple, width_, (*this)[row]);
  }
  void remove_last() { --size_; }
  void clear() { size_ = 0; }

 private:
  friend class TableAssembler;
  friend class TupleSet;

  void grow();

  RawVector<Term> cells_;
  Row size_ = 0;
  Row capacity_ = 0;
  std::size_t width_;
};

// Finds a table's rows by some of its columns. Each bucket is a doubly linked list of rows.
class alignas(64) Index {
 public:
  // `is_final` promises that the table will never change.
  Index(const TupleTable& table, std::vector<Column> columns, bool is_final = false);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;

  [[nodiscard]] const TupleTable& table() const { return table_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  // `key` has a term for each of the columns. The newest row comes first.
  template <std::size_t Width = any_width, class Key>
  [[nodiscard, gnu::always_inline]] Row first(const Key& key) const {
    if (table_.is_small()) return matching<Width>(key, table_.size() - 1);
    return matching<Width>(key, buckets_[hash_of<Width>(key, columns_.size()) >> shift_]);
  }
  template <std::size_t Width = any_width, class Key>
  [[nodiscard, gnu::always_inline]] Row next(const Key& key, Row row) const {
    return matching<Width>(key, after(row));
  }

  // None of these may be called in the middle of a search, and only the first on a small table. Here `Width`
  // is the table's.
  // Takes in the rows that have been appended.
  void update();
  template <std::size_t Width>
  [[gnu::always_inline]] void add_last_row() {
    indexed_ < room_ ? link<Width>(indexed_++) : update();
  }
  // After a row is overwritten.
  template <std::size_t Width>
  [[gnu::always_inline]] void relink(Row row) {
    unlink(row);
    link<Width>(row);
  }
  // Before the last row takes this one's place.
  void remove(Row row);

 private:
  friend class TableAssembler;

  template <std::size_t Width, class Key>
  [[nodiscard, gnu::always_inline]] Row matching(const Key& key, Row row) const {
    for (; row != no_row; row = after(row)) {
      const Term* tuple = table_[row];
      const auto same = [&](std::size_t part) { return tuple[columns_[part]] == key[part]; };
      if (all_columns<Width>(columns_.size(), same)) [[likely]]
        break;
    }
    return row;
  }
  [[nodiscard]] Row after(Row row) const { return table_.is_small() ? row - 1 : links_[place_of(row)]; }
  // Where a row's two links are. Row no_row has them too, which saves branches.
  static Row place_of(Row row) { return 2 * row + 2; }
  template <std::size_t Width>
  [[gnu::always_inline]] void link(Row row) {
    const Term* tuple = table_[row];
    std::uint32_t hash = 0;
    if constexpr (Width == any_width) {
      for (const Column column : columns_) hash = (hash + bits_of(tuple[column])) * hash_multiplier;
    } else {
      all_columns<Width>(
          Width, [&](std::size_t column) { return hash += weights_[column] * bits_of(tuple[column]), true; });
    }
    Row* const links = links_.data();
    const Row bucket = place_of(room_) + (hash >> shift_);
    const Row next = std::exchange(links[bucket], row);
    links[place_of(row)] = next;
    links[place_of(row) + 1] = bucket;
    links[place_of(next) + 1] = place_of(row);
  }
  void unlink(Row row) {
    const Row next = links_[place_of(row)];
    const Row back = links_[place_of(row) + 1];
    links_[back] = next;
    links_[place_of(next) + 1] = back;
  }
  void make_room();

  // For each row the next, and the place here that holds the row itself. Then come the buckets.
  RawVector<Row> links_;
  Row* buckets_ = nullptr;
  unsigned shift_ = 0;
  Row room_ = 0;
  Row indexed_ = 0;
  bool is_final_;
  const TupleTable& table_;
  std::array<std::uint32_t, widest_unrolled> weights_{};  // what each column is multiplied by in the hash
  std::vector<Column> columns_;
};

// A table without duplicates, which can be cleared in constant time. After each tuple come `notes` more
// columns, which are the caller's to fill.
class TupleSet {
 public:
  explicit TupleSet(std::size_t width, std::size_t notes = 0)
      : table_(width + notes), width_(static_cast<std::uint32_t>(width)) {
    slots_.resize(2);
  }

  [[nodiscard]] const TupleTable& table() const { return table_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] Row size() const { return table_.size(); }
  [[nodiscard]] const Term* operator[](Row row) const { return table_[row]; }
  [[nodiscard]] Term* notes(Row row) { return table_[row] + width_; }

  [[nodiscard]] Row find(const Term* tuple) const { return find<any_width>(tuple); }
  template <std::size_t Width, class Tuple>
  [[nodiscard, gnu::always_inline]] Row find(const Tuple& tuple) const {
    const Row row = probe<Width>(tuple).second;
    return row < size() ? row : no_row;
  }

  // The tuple's row, and whether it is new.
  std::pair<Row, bool> insert(const Term* tuple) { return insert<any_width>(tuple); }
  template <std::size_t Width, class Tuple>
  [[gnu::always_inline]] std::pair<Row, bool> insert(const Tuple& tuple) {
    for (const Row row = size();; grow()) {
      const auto [slot, known] = probe<Width>(tuple);
      if (known < row) return {known, false};
      if (row == table_.capacity_) [[unlikely]]
        continue;
      copy_tuple<Width>(tuple, width_, table_[table_.size_++]);
      slots_[slot] = base_ + row;
      return {row, true};
    }
  }

  void clear() {
    base_ += size();
    table_.clear();
    if (base_ > no_row / 2) [[unlikely]]
      fill_slots(last_slot_ + 1);
  }

 private:
  friend class TableAssembler;

  // The slot where the tuple belongs, and its row, which is past the last if it is absent.
  template <std::size_t Width, class Tuple>
  [[nodiscard, gnu::always_inline]] std::pair<Row, Row> probe(const Tuple& tuple) const {
    // Machine code leaves the slots of such a set alone.
    if (Width == 0 || (Width == any_width && width_ == 0)) return {0, 0};
    for (Row slot = hash_of<Width>(tuple, width_) >> shift_;; slot = (slot + 1) & last_slot_) {
      const Row row = slots_[slot] - base_;
      if (row >= size()) return {slot, row};
      const Term* known = table_[row];
      const auto same = [&](std::size_t column) { return known[column] == tuple[column]; };
      if (all_columns<Width>(width_, same)) [[likely]]
        return {slot, row};
    }
  }
  void grow();
  void fill_slots(std::size_t count);

  TupleTable table_;
  RawVector<Row> slots_;  // each is base_ plus a row, or less than base_ if it is vacant
  Row base_ = 1;
  Row last_slot_ = 1;
  unsigned shift_ = 31;
  std::uint32_t width_;
};

// Tables hold only terms, so a row number that rides along in one is disguised.
constexpr Term row_as_term(Row row) { return Term{row}; }
constexpr Row term_as_row(Term term) { return bits_of(term); }

}  // namespace ludex::relational
