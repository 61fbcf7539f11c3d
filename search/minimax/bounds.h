#pragma once

#include <algorithm>
#include <cstdint>

namespace ludex::minimax {

// A goal in millionths. Whole numbers keep null windows and the windows below chance exact.
using Value = std::int32_t;

inline constexpr Value per_goal = 1'000'000;
inline constexpr Value top = 100 * per_goal;

constexpr Value in_millionths(double goal) { return static_cast<Value>(goal * per_goal); }
constexpr double as_goal(Value value) { return static_cast<double>(value) / per_goal; }

// How many steps of lookahead a proof needs.
using Height = std::uint16_t;

// The agent's role, and all other players taken together.
enum class Side : bool { ours, theirs };

constexpr Side other(Side side) { return side == Side::ours ? Side::theirs : Side::ours; }

// A search need only show that the value is at most alpha, or at least beta, or else find it.
struct Window {
  Value alpha = 0;
  Value beta = top;

  // Negamax's change of sign. Doing it twice changes nothing.
  [[nodiscard]] Window seen_by(Side side) const {
    return side == Side::ours ? *this : Window{top - beta, top - alpha};
  }
};

// What is known of a state's value.
struct Bounds {
  // At the depth searched, trusting the leaves.
  Value lower = 0;
  Value upper = top;
  // Proved by ends of the game alone, and so true at any depth.
  Value floor = 0;
  Value ceiling = top;
  Height floor_height = 0;
  Height ceiling_height = 0;

  static Bounds estimated(Value value) { return {value, value}; }
  static Bounds proved(Value value, Height height = 0) {
    return {value, value, value, value, height, height};
  }

  [[nodiscard]] bool is_ordered() const {
    return 0 <= floor && floor <= lower && lower <= upper && upper <= ceiling && ceiling <= top;
  }
  [[nodiscard]] bool is_exact() const { return lower == upper; }
  [[nodiscard]] bool is_proved() const { return floor == ceiling; }
  [[nodiscard]] bool settles(Window window) const {
    return lower >= window.beta || upper <= window.alpha || is_exact();
  }
  // The part of a window that these bounds leave open.
  [[nodiscard]] Window narrow(Window window) const {
    return {std::max(window.alpha, lower), std::min(window.beta, upper)};
  }
  [[nodiscard]] Bounds seen_by(Side side) const {
    if (side == Side::ours) return *this;
    return {top - upper, top - lower, top - ceiling, top - floor, ceiling_height, floor_height};
  }

  // As seen from the state before.
  [[nodiscard]] Bounds one_step_back() const {
    const auto taller = [](Height height) { return static_cast<Height>(std::min(height + 1, 0xFFFF)); };
    return {lower, upper, floor, ceiling, taller(floor_height), taller(ceiling_height)};
  }

  // Takes the tighter of each proved bound, or else the shorter proof.
  void add_proofs(const Bounds& known) {
    if (known.floor > floor || (known.floor == floor && known.floor_height < floor_height)) {
      floor = known.floor;
      floor_height = known.floor_height;
    }
    if (known.ceiling < ceiling || (known.ceiling == ceiling && known.ceiling_height < ceiling_height)) {
      ceiling = known.ceiling;
      ceiling_height = known.ceiling_height;
    }
    // Matrix games are solved only to within rounding, so two proofs may cross by a hair.
    floor = std::min(floor, ceiling);
    lower = std::clamp(lower, floor, ceiling);
    upper = std::clamp(upper, floor, ceiling);
  }

  // Both together. Where the two disagree, as searches of different depths can, `known` is believed.
  [[nodiscard]] Bounds within(const Bounds& known) const {
    Bounds both = *this;
    both.lower = std::clamp(lower, known.lower, known.upper);
    both.upper = std::clamp(upper, known.lower, known.upper);
    both.add_proofs(known);
    return both;
  }

  // Whether a player would sooner have this: by value, then a proof, then a quick win or a slow loss.
  [[nodiscard]] bool beats(const Bounds& rival) const {
    if (lower != rival.lower) return lower > rival.lower;
    if (floor != rival.floor) return floor > rival.floor;
    if (floor > 0) return floor_height < rival.floor_height;
    if (lower > 0) return false;
    return upper != rival.upper ? upper > rival.upper : upper == 0 && ceiling_height > rival.ceiling_height;
  }
};

}  // namespace ludex::minimax
