#pragma once

#include "search/belief/rejuvenator.h"

namespace ludex::belief {

// Looks for a history that fits the next observation, when none of a sample does. In each round it revises
// every history, tries the step from it, and favours those that come nearest.
class Repairer {
 public:
  Repairer(RoleEvidence& evidence, Population& population, Stepper& stepper, Rejuvenator& rejuvenator,
           Random& random);

  // At each step that needs it.
  void begin();
  enum class Progress : std::uint8_t { under_way, round_ended, found };
  // Plays one step of a batch. Once it has found some, they are all that the population holds.
  Progress work();
  [[nodiscard]] std::size_t rounds() const { return rounds_; }

 private:
  [[nodiscard]] double greed() const;
  void select();
  void measure_misses();

  RoleEvidence& evidence_;
  Population& population_;
  Stepper& stepper_;
  Rejuvenator& rejuvenator_;
  Random& random_;

  std::optional<Hints> hints_;
  std::size_t rounds_ = 0;
  std::size_t first_ = 0;  // of the batch
  bool is_replaying_ = false;
  // For each lane:
  std::vector<Choices> choices_;
  std::vector<Move> moves_;
  std::vector<std::vector<Term>> percepts_;
};

}  // namespace ludex::belief
