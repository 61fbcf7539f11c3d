#pragma once

#include <optional>
#include <span>

#include "tournament/tournament.h"

namespace ludex::tournament {

// The random moves with which the matches of a round begin.
class Opening {
 public:
  // `length` counts the steps in which a player has a choice.
  Opening(std::uint64_t length, std::uint64_t seed) : length_(length), seed_(seed) {}

  // Call it for every choice of a match, in order. Nothing once the opening is over.
  std::optional<Move> move(std::size_t step, std::size_t seat, std::span<const Move> legal_moves);
  [[nodiscard]] std::uint64_t steps_with_a_choice() const { return steps_with_a_choice_; }

 private:
  std::uint64_t length_;
  std::uint64_t seed_;
  std::uint64_t steps_with_a_choice_ = 0;
  std::optional<std::size_t> latest_step_;
};

// All that the matches of a round share.
struct RoundStart {
  RoundStart(const ReadyGame& game, std::uint64_t opening_length, std::uint64_t seed);

  Random chance;
  Setup setup;
  Opening opening;
};

// The start for a round. It is drawn again until the opening leaves a player a choice, and if that takes too
// long it throws InputError.
RoundStart draw_round_start(const ReadyGame& game, StateMachine& machine, std::uint64_t seed);
// Throws the same, but much sooner, so that a game that passes will have a start for every round.
void check_opening(const ReadyGame& game);

// The length for `opening = "auto"`.
std::uint64_t suitable_opening(const ReadyGame& game);

}  // namespace ludex::tournament
