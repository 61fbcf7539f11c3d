#include "python/env/byte_rows.h"

namespace ludex::env {
namespace {

using EightBytes = std::array<std::uint8_t, 8>;

constexpr std::array<EightBytes, 256> bytes_of_bits = [] {
  std::array<EightBytes, 256> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t bit = 0; bit < 8; ++bit) table[bits][bit] = (bits >> bit) % 2;
  }
  return table;
}();

// It may write up to seven bytes too many.
void write_row(std::span<const native::BitSquares> squares, std::size_t lane, std::size_t columns,
               std::uint8_t* row) {
  const std::uint8_t* const end = row + columns;
  for (const native::BitSquares& square : squares) {
    std::uint64_t bits = square[lane % 64][lane / 64];
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; ++byte, bits >>= 8U, row += 8) {
      if (row >= end) return;
      std::memcpy(row, bytes_of_bits[bits % 256].data(), 8);
    }
  }
}

}  // namespace

ByteRows::ByteRows(std::size_t columns) : columns_(columns), spare_row_(columns + 8) {
  for (std::vector<native::BitSquares>& half : squares_) half.resize((columns + 63) / 64);
}

void ByteRows::write(std::size_t lanes, std::uint8_t* rows) {
  constexpr std::size_t half_lanes = native::lane_count / 2;
  const std::size_t columns = columns_;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    std::vector<native::BitSquares>& half = squares_[lane / half_lanes];
    if (lane % half_lanes == 0) std::ranges::for_each(half, native::transpose);
    // What is too much falls in later rows, unless they are too few.
    const bool has_room = (lanes - lane - 1) * columns >= 8;
    write_row(half, lane % half_lanes, columns, has_room ? rows + lane * columns : spare_row_.data());
    if (!has_room) std::memcpy(rows + lane * columns, spare_row_.data(), columns);
  }
}

}  // namespace ludex::env
