#pragma once

#include "interpreter/native/planes.h"

namespace ludex::env {

// A whole number in each lane, which starts at 0. It is kept as a set of lanes for each bit, so that all the
// lanes count at once.
class LaneNumber {
 public:
  using Lanes = native::Lanes;

  // Adds 2 to this power in those lanes.
  void add(std::size_t bit, Lanes carry) {
    for (; carry.any(); ++bit) {
      if (bit >= bits_.size()) bits_.resize(bit + 1);
      const Lanes before = bits_[bit];
      bits_[bit] = either_alone(before, carry);
      carry = carry & before;
    }
  }

  // Likewise. Returns the lanes that fall below 0, whose numbers then mean nothing.
  Lanes subtract(std::size_t bit, Lanes borrow) {
    for (; bit < bits_.size(); ++bit) {
      bits_[bit] = either_alone(bits_[bit], borrow);
      borrow = borrow & bits_[bit];
    }
    return borrow;
  }

  [[nodiscard]] Lanes above_zero() const {
    Lanes any;
    for (const Lanes& bit : bits_) any = any | bit;
    return any;
  }

  // Uniformly, by drawing as many bits as a lane's number has until they are less than it.
  [[nodiscard]] LaneNumber draw_below(Random& random) const {
    LaneNumber drawn;
    drawn.bits_.resize(bits_.size());
    for (Lanes pending = above_zero(); pending.any();) {
      Lanes has_begun;
      Lanes is_less;
      Lanes is_equal = pending;
      for (std::size_t bit = bits_.size(); bit-- > 0;) {
        has_begun = has_begun | bits_[bit];
        const Lanes ones = half_of(pending & has_begun, random);
        drawn.bits_[bit] = (drawn.bits_[bit] & ~pending) | ones;
        is_less = is_less | (is_equal & bits_[bit] & ~ones);
        is_equal = is_equal & ~either_alone(ones, bits_[bit]);
      }
      pending = pending & ~is_less;
    }
    return drawn;
  }

 private:
  static Lanes either_alone(const Lanes& a, const Lanes& b) { return (a | b) & ~(a & b); }

  static Lanes half_of(Lanes lanes, Random& random) {
    for (std::uint64_t& word : lanes.words) {
      if (word != 0) word &= random.bits();
    }
    return lanes;
  }

  std::vector<Lanes> bits_;  // from the lowest
};

}  // namespace ludex::env
