#pragma once

#include "interpreter/native/code/backend.h"
#include "interpreter/native/planes.h"

namespace ludex::native {

// The memory that some kernels need.
struct Footprint {
  Slot slots = 0;
  Slot scratch_slots = 0;
  std::size_t words_per_vector = 0;
};

// One thread's memory for running those kernels.
struct Workspace {
  explicit Workspace(const Footprint& footprint)
      : planes(footprint.slots, footprint.words_per_vector),
        scratch(footprint.scratch_slots, footprint.words_per_vector) {}

  // Runs the kernel on each block that has one of these lanes.
  void run(const Kernel& kernel, const Lanes& lanes) {
    if (planes.words_per_block() == lane_words) {
      if (lanes.any()) kernel.run(planes.block(0), scratch.block(0));
      return;
    }
    if (lanes.any_from(0)) kernel.run(planes.block(0), scratch.block(0));
    if (lanes.any_from(half_words)) kernel.run(planes.block(1), scratch.block(0));
  }

  [[nodiscard]] Lanes blocks_with(const Lanes& lanes) const {
    if (planes.words_per_block() == lane_words) return lanes.any() ? ~Lanes{} : Lanes{};
    const Lanes lower = Lanes::first(lane_count / 2);
    return (lanes.any_from(0) ? lower : Lanes{}) | (lanes.any_from(half_words) ? ~lower : Lanes{});
  }

  Planes planes;
  Planes scratch;
};

}  // namespace ludex::native
