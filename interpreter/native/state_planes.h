#pragma once

#include <span>
#include <vector>

#include "interpreter/native/planes.h"
#include "interpreter/state.h"

namespace ludex::native {

// Takes packed states into the lanes and out again, by transposing their bits.
class StatePlanes {
 public:
  // The fluents have the first slots. The vocabulary must outlive it.
  StatePlanes(const Vocabulary& vocabulary, const std::vector<Term>& fluents);

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  [[nodiscard]] std::uint32_t bit_of(Slot fluent) const { return bit_of_slot_[fluent]; }

  // One to a lane. Throws std::invalid_argument for a fact that play cannot reach.
  void load(std::span<const State* const> states, Planes& planes) const;
  // From the first lanes. A null state is left out.
  void read(const Planes& planes, std::span<State* const> states) const;

 private:
  static constexpr Slot gap = ~Slot{0};

  void load_packed(std::span<const State* const> states, Planes& planes) const;
  template <std::size_t Squares>
  void load_half(std::span<const Word* const> sources, Planes& planes, std::size_t lane_word) const;
  template <std::size_t Squares>
  void read_half(const Planes& planes, std::size_t lane_word, std::span<Word* const> targets) const;

  const Vocabulary& vocabulary_;
  std::vector<std::uint32_t> bit_of_slot_;
  std::vector<Slot> slot_of_bit_;
};

}  // namespace ludex::native
