#include "interpreter/relational/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "base/errors.h"

namespace ludex::relational {
namespace {

Row room_for(Row rows) { return std::bit_ceil(std::max(rows, TupleTable::few_rows)); }

// A collision costs a mispredicted branch, so a table is sparse for as long as it fits in the cache.
std::size_t buckets_for(Row room) {
  constexpr std::size_t cached_buckets = 4096;
  return std::max(2 * std::size_t{room}, std::min(8 * std::size_t{room}, cached_buckets));
}

unsigned shift_for(std::size_t buckets) {
  return static_cast<unsigned>(std::countl_zero(static_cast<std::uint32_t>(buckets))) + 1;
}

}  // namespace

void TupleTable::grow() {
  // Wide tuples count for more, so that a table's memory is bounded too.
  constexpr std::size_t usual_width = 8;
  const std::size_t most_rows = limits::rows_per_table * usual_width / std::max(width_, usual_width);
  if (capacity_ >= most_rows) {
    throw LimitError(fmt::format("a relation has more than the limit of {} tuples", most_rows));
  }
  const std::size_t rows = std::min(most_rows, std::max<std::size_t>(few_rows, std::size_t{capacity_} * 2));
  cells_.resize(rows * width_ + readable);
  capacity_ = static_cast<Row>(rows);
}

Index::Index(const TupleTable& table, std::vector<Column> columns, bool is_final)
    : is_final_(is_final), table_(table), columns_(std::move(columns)) {
  std::uint32_t weight = 1;
  for (const Column column : columns_ | std::views::reverse) {
    weight *= hash_multiplier;
    if (column < weights_.size()) weights_[column] = weight;
  }
  update();
}

void Index::make_room() {
  const Row room = room_for(table_.size());
  links_.assign(place_of(room) + buckets_for(room), no_row);
  buckets_ = &links_[place_of(room)];
  room_ = room;
  shift_ = shift_for(buckets_for(room));
  indexed_ = 0;
}

void Index::update() {
  if (table_.is_small()) return;
  if (table_.size() > room_ || room_ == 0) make_room();
  for (; indexed_ < table_.size(); ++indexed_) link<any_width>(indexed_);
}

void Index::remove(Row row) {
  unlink(row);
  const Row last = --indexed_;
  if (row == last) return;
  const Row next = links_[place_of(row)] = links_[place_of(last)];
  const Row back = links_[place_of(row) + 1] = links_[place_of(last) + 1];
  links_[back] = row;
  links_[place_of(next) + 1] = place_of(row);
}

void TupleSet::grow() {
  // The slots come first, so that there are enough even if the table cannot grow.
  fill_slots(buckets_for(room_for(size() + 1)));
  table_.grow();
}

void TupleSet::fill_slots(std::size_t count) {
  slots_.assign(count, 0);
  last_slot_ = static_cast<Row>(count - 1);
  shift_ = shift_for(count);
  base_ = 1;
  for (Row row = 0; row < size(); ++row) {
    Row slot = hash_of<any_width>(table_[row], width_) >> shift_;
    while (slots_[slot] != 0) slot = (slot + 1) & last_slot_;
    slots_[slot] = base_ + row;
  }
}

}  // namespace ludex::relational
