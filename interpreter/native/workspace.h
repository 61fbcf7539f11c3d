#pragma once

#include "interpreter/native/backend.h"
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
