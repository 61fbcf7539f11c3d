#include "search/proof/proof_estimator.h"

#include <algorithm>
#include <cmath>

namespace ludex::proof {
namespace {

// A step is a sixteenth of a doubling.
constexpr int units_per_step = ProofEstimator::doubling / 16;
constexpr int most_steps = 255;
constexpr ProofEstimator::Odds heaviest = 32 * ProofEstimator::doubling;

// 2 to the power of a number of sixteenths, which is clamped.
float doubled(int steps) {
  static constexpr auto powers = [] {
    std::array<float, 2 * most_steps + 1> table{};
    double power = 1;
    for (int step = 0; step <= most_steps; ++step, power *= 1.0442737824274138) {
      table[most_steps + step] = static_cast<float>(power);
      table[most_steps - step] = static_cast<float>(1 / power);
    }
    return table;
  }();
  return powers[most_steps + std::clamp(steps, -most_steps, most_steps)];
}

int threat_lead(const Outlook& outlook) {
  return static_cast<int>(outlook.own_threats) - static_cast<int>(outlook.rival_threats);
}

// The weights here were tuned by node counts on the positions of docs/experiments/strength.md.
float cost_of_beating(const Outlook& outlook, int favour) {
  constexpr float of_a_forced_reply = 1000;
  constexpr float of_one_reply = 48;
  constexpr int steps_per_threat = 14;
  const auto moves = static_cast<float>(outlook.moves);
  const float replies = outlook.ripe_rival_threats == 0   ? of_one_reply * moves * moves * std::sqrt(moves)
                        : outlook.ripe_rival_threats == 1 ? of_a_forced_reply
                                                          : 1;
  return replies * doubled(steps_per_threat * threat_lead(outlook) + favour);
}

float cost_of_winning(const Outlook& outlook, int favour) {
  constexpr float when_even = 16;
  constexpr int steps_per_threat = 3;
  return when_even * doubled(-steps_per_threat * threat_lead(outlook) - favour);
}

std::uint32_t as_a_number(float cost) { return static_cast<std::uint32_t>(std::min(1 + cost, 4e6F)); }

}  // namespace

std::uint32_t resistance_of(const Outlook& outlook) { return as_a_number(cost_of_beating(outlook, 0)); }

ProofEstimator::ProofEstimator(const Vocabulary* vocabulary)
    : weights_(vocabulary != nullptr ? vocabulary->facts().terms().size() : 0) {}

inline ProofEstimator::Odds ProofEstimator::weight_of(std::size_t word, Word bits) const {
  Odds total = 0;
  for (; bits != 0; bits &= bits - 1) total += weights_[word * 64 + std::countr_zero(bits)];
  return total;
}

ProofEstimator::Odds ProofEstimator::odds_of(const State& state) const {
  Odds total = 0;
  for (std::size_t word = 0; word * 64 < weights_.size(); ++word)
    total += weight_of(word, state.words()[word]);
  return total;
}

ProofEstimator::Odds ProofEstimator::odds_of(const State& state, const State& parent, Odds parents) const {
  for (std::size_t word = 0; word * 64 < weights_.size(); ++word) {
    const Word now = state.words()[word];
    for (Word bits = now ^ parent.words()[word]; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      parents += weights_[word * 64 + bit] * (2 * static_cast<Odds>(now >> bit & 1U) - 1);
    }
  }
  return parents;
}

ProofNumbers ProofEstimator::numbers_for(const Outlook& outlook, std::size_t side, Odds odds) const {
  // The square root of the mover's odds.
  const int favour = static_cast<int>((side == 0 ? odds : -odds) / 2 / units_per_step);
  const std::uint32_t to_win = as_a_number(cost_of_winning(outlook, favour));
  const std::uint32_t to_beat = as_a_number(cost_of_beating(outlook, favour));
  return side == 0 ? ProofNumbers{to_win, to_beat} : ProofNumbers{to_beat, to_win};
}

void ProofEstimator::learn(const State& state, bool is_proved) {
  constexpr float rate = 7.5F * units_per_step;  // by which an error of 1 moves this state's odds
  if (weights_.empty()) return;
  const float error =
      (is_proved ? 1.0F : 0.0F) - 1 / (1 + doubled(static_cast<int>(-odds_of(state) / units_per_step)));
  int facts = 1;
  for (const Word word : state.words()) facts += std::popcount(word);
  const auto change = static_cast<Odds>(error * rate / static_cast<float>(facts));
  for (std::size_t word = 0; change != 0 && word * 64 < weights_.size(); ++word) {
    for (Word bits = state.words()[word]; bits != 0; bits &= bits - 1) {
      Odds& weight = weights_[word * 64 + std::countr_zero(bits)];
      weight = std::clamp(weight + change, -heaviest, heaviest);
    }
  }
}

}  // namespace ludex::proof
