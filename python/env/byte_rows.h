#pragma once

#include "interpreter/native/planes.h"

namespace ludex::env {

// Turns sets of lanes into a row of bytes for each lane, which says of each set whether the lane is in it.
class ByteRows {
 public:
  explicit ByteRows(std::size_t columns);

  void set_column(std::size_t column, const native::Lanes& lanes) {
    for (const std::size_t half : {0, 1}) {
      std::memcpy(squares_[half][column / 64][column % 64].data(), &lanes.words[half * native::half_words],
                  sizeof(lanes) / 2);
    }
  }
  // The rows of the first lanes, end to end. Every column must be set before each call.
  void write(std::size_t lanes, std::uint8_t* rows);

 private:
  std::size_t columns_;
  std::array<std::vector<native::BitSquares>, 2> squares_;  // for each half of the lanes
  std::vector<std::uint8_t> spare_row_;
};

}  // namespace ludex::env
