#pragma once

#include <filesystem>

#include "search/belief/belief.h"
#include "search/prior/prior.h"

namespace ludex::hidden {

// Keeps what an agent learns of one opponent's lists from match to match, as a prior in a file.
class CarryOver {
 public:
  // `general` is the prior for any opponent, if there is one. Throws InputError if the file could not be
  // written, or holds anything but a prior for this game.
  CarryOver(std::filesystem::path file, const Seat& seat, const prior::Prior* general);

  // Null until a match has been saved.
  [[nodiscard]] const prior::Prior* so_far() const { return so_far_ ? &*so_far_ : nullptr; }
  // The opponent will most likely bring the same list again, and otherwise one like anybody's.
  void save(const belief::Particles& particles);

 private:
  std::filesystem::path file_;
  const GameTraits& game_;
  Random random_;
  std::optional<prior::Prior> so_far_;
  std::vector<prior::WeightedList> like_anybodys_;
};

}  // namespace ludex::hidden
