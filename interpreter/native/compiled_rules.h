#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <vector>

#include "interpreter/circuit/playout_circuits.h"
#include "interpreter/native/backend.h"
#include "interpreter/native/planes.h"

namespace ludex::native {

// Finds a term's slot.
class SlotMap {
 public:
  explicit SlotMap(const circuit::TermSlots& slots);

  // Throws std::invalid_argument for a term that play cannot reach.
  [[nodiscard]] Slot operator[](Term term) const {
    const std::size_t offset = bits_of(term) - lowest_;
    return offset < nearby_.size() && nearby_[offset] != absent ? nearby_[offset] : find_elsewhere(term);
  }

 private:
  static constexpr Slot absent = ~Slot{0};
  [[nodiscard]] Slot find_elsewhere(Term term) const;

  std::uint32_t lowest_ = 0;
  std::vector<Slot> nearby_;
  std::unordered_map<Term, Slot> elsewhere_;
};

// A game's kernels, and where they keep things. Immutable once built.
struct CompiledRules {
  CompiledRules(const circuit::GroundGame& game, const GameTraits& traits, const Backend& backend,
                WorkMeter& meter);

  std::size_t words_per_vector;
  Slot scratch_slots = 0;
  SlotMap fluent_slots;
  std::vector<SlotMap> move_slots;  // for each role

  circuit::QueryLayout query;
  std::unique_ptr<Kernel> choices, goals, percepts, advance;

  circuit::PlayoutLayout playout;
  std::vector<std::unique_ptr<Kernel>> steps;
  std::unique_ptr<Kernel> score;
};

// One thread's memory for running a game's kernels.
struct Workspace {
  explicit Workspace(const CompiledRules& rules)
      : planes(std::max(rules.query.slots, rules.playout.slots), rules.words_per_vector),
        scratch(rules.scratch_slots, rules.words_per_vector) {}

  // Runs the kernel on each block that has one of these lanes.
  void run(const Kernel& kernel, const Lanes& lanes) {
    const std::size_t width = planes.words_per_block();
    for (std::size_t block = 0; block * width < lane_words; ++block) {
      std::uint64_t in_block = 0;
      for (std::size_t word = 0; word < width; ++word) in_block |= lanes.words[block * width + word];
      if (in_block != 0) kernel.run(planes.block(block), scratch.block(0));
    }
  }

  Planes planes;
  Planes scratch;
};

}  // namespace ludex::native
