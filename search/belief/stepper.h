#pragma once

#include "interpreter/game.h"
#include "interpreter/native/planes.h"

namespace ludex::belief {

using native::Lanes;

// Plays many histories side by side, as one role sees them. On a circuit the states stay in the lanes from
// step to step, and moves and percepts go by their numbers.
//
// A step is `play` for each role, `shows` and `advance`. Arrays have a place for each lane, and only live
// lanes count.
class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  [[nodiscard]] virtual std::size_t width() const = 0;
  [[nodiscard]] const Lanes& live() const { return live_; }
  void keep(const Lanes& lanes) { live_ = live_ & lanes; }
  void drop(std::size_t lane) { live_.words[lane / 64] &= ~(std::uint64_t{1} << lane % 64); }

  // The lanes of those from which play can go on become live.
  virtual void load(States states) = 0;
  // A null state is left out.
  virtual void read(std::span<State* const> states) const = 0;

  // Without the moves that chance never makes.
  virtual void list_choices(Role role, const Lanes& lanes, std::span<Choices> choices) const = 0;
  // Takes a move for each lane, or one for all. Returns the lanes in which it is one of those choices.
  virtual Lanes play(Role role, std::span<const Move> moves) = 0;
  // Multiplies each lane's odds by the probability of that move, as probability_of gives it.
  virtual void weigh(Role role, std::span<double> odds) = 0;

  // The lanes in which the moves give just these percepts, which are sorted.
  virtual Lanes shows(std::span<const Term> percepts) = 0;
  virtual void list_percepts(std::span<std::vector<Term>> percepts) const = 0;
  // Drops the lanes in which the rules are at fault, or that disagree about whether the match has ended.
  virtual void advance(bool ends) = 0;

 protected:
  Lanes live_;
};

std::unique_ptr<Stepper> make_lane_stepper(const Game& game, Role observer);
std::unique_ptr<Stepper> make_machine_stepper(const Game& game, Role observer);
inline std::unique_ptr<Stepper> make_stepper(const Game& game, Role observer) {
  return (game.circuit() != nullptr ? make_lane_stepper : make_machine_stepper)(game, observer);
}

}  // namespace ludex::belief
