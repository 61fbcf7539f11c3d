#include "interpreter/native/state_planes.h"

#include <algorithm>

#include "base/assert.h"

namespace ludex::native {

// A word at a time, since the words of all fluents then lie together in the cache.
void StatePlanes::load(std::span<const State* const> states, Planes& planes) {
  LUDEX_ASSERT(states.size() <= lane_count);
  const auto count = static_cast<Slot>(fluents_.size());
  loaded_.assign((states.size() + 63) / 64 * count, 0);
  for (std::size_t word = 0; word * 64 < states.size(); ++word) {
    std::uint64_t* const words = loaded_.data() + word * count;
    const std::size_t end = std::min(states.size(), (word + 1) * 64);
    for (std::size_t lane = word * 64; lane < end;) {
      const State* state = states[lane];
      std::uint64_t lanes = 0;
      for (; lane < end && states[lane] == state; ++lane) lanes |= std::uint64_t{1} << lane % 64;
      slots_.for_each_slot(state->facts(), [words, lanes](Slot slot) { words[slot] |= lanes; });
    }
    planes.put_word(word, {words, count});
  }
}

void StatePlanes::read_back(std::span<const State* const> states, const Planes& planes,
                            std::span<Successor> successors) {
  const auto count = static_cast<Slot>(fluents_.size());
  const std::size_t stride = planes.words_per_block();
  for (std::size_t word = 0; word * 64 < states.size(); ++word) {
    const std::uint64_t used = Lanes::range_in_word(0, states.size(), word);
    const std::uint64_t* const before = loaded_.data() + word * count;
    const std::uint64_t* const after = planes.first_of(word);
    for (Slot slot = 0; slot < count; ++slot) {
      for_each_lane(0, (before[slot] ^ after[slot * stride]) & used,
                    [&](std::size_t lane) { changes_[lane].push_back(fluents_[slot]); });
    }
    for_each_lane(word, used, [&](std::size_t lane) {
      const std::vector<Term>& old = states[lane]->facts();
      std::vector<Term>& changes = changes_[lane % 64];
      if (facts_.size() < old.size() + changes.size()) facts_.resize(old.size() + changes.size());
      const auto end = std::ranges::set_symmetric_difference(old, changes, facts_.begin()).out;
      successors[lane].state.assign_sorted({facts_.begin(), end});
      LUDEX_SLOW_ASSERT(std::is_sorted(facts_.begin(), end));
      changes.clear();
    });
  }
}

}  // namespace ludex::native
