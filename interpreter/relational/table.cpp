#include "interpreter/relational/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/errors.h"

namespace ludex::relational {
namespace {

std::vector<Column> all_columns(std::size_t width) {
  std::vector<Column> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

}  // namespace

void TupleTable::grow() {
  // Wide tuples count for more, so that a table's memory is bounded too.
  constexpr std::size_t usual_width = 8;
  const std::size_t most_rows = limits::rows_per_table * usual_width / std::max(width_, usual_width);
  if (capacity_ >= most_rows) {
    throw LimitError(fmt::format("a relation has more than the limit of {} tuples", most_rows));
  }
  capacity_ = static_cast<Row>(std::min(most_rows, std::max<std::size_t>(4, std::size_t{capacity_} * 2)));
  cells_.resize(capacity_ * width_);
}

void Index::catch_up(const TupleTable& table) {
  const bool outgrown = table.size() > earlier_.size();
  if (outgrown || generation_ != table.generation()) {
    // A cleared table tends to fill to its last size again, so it keeps room for that and no more.
    const std::size_t room =
        std::bit_ceil(std::max<std::size_t>({table.size(), indexed_, earlier_.size() / 2, 1}));
    earlier_.resize(room);
    buckets_.assign(2 * room, no_row);
    shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{room}));
    generation_ = table.generation();
    indexed_ = 0;
  }
  for (; indexed_ < table.size(); ++indexed_) {
    const Term* tuple = table[indexed_];
    std::uint64_t hash = 0;
    for (const Column column : columns_) hash = hash_step(hash, tuple[column]);
    earlier_[indexed_] = std::exchange(buckets_[bucket_of(hash)], indexed_);
  }
}

TupleSet::TupleSet(std::size_t width) : table_(width), index_(all_columns(width)) {}

}  // namespace ludex::relational
