#include "interpreter/native/state_planes.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "base/assert.h"

namespace ludex::native {
namespace {

// For fewer, visiting the bits costs less than a transposition does.
constexpr std::size_t fewest_to_transpose = 5;
constexpr std::size_t half_lanes = lane_count / 2;

}  // namespace

StatePlanes::StatePlanes(const Vocabulary& vocabulary, const std::vector<Term>& fluents)
    : vocabulary_(vocabulary), slot_of_bit_(vocabulary.facts().terms().size(), gap) {
  for (const Term fluent : fluents) {
    slot_of_bit_[vocabulary.facts()[fluent]] = static_cast<Slot>(bit_of_slot_.size());
    bit_of_slot_.push_back(vocabulary.facts()[fluent]);
  }
}

void StatePlanes::load(std::span<const State* const> states, Planes& planes) const {
  LUDEX_ASSERT(states.size() <= lane_count);
  const auto is_packed = [&](const State* state) { return state->vocabulary() == &vocabulary_; };
  if (std::ranges::all_of(states, is_packed)) return load_packed(states, planes);
  std::deque<State> packed;
  std::vector<const State*> addresses;
  for (const State* state : states) addresses.push_back(&packed.emplace_back(state->in(&vocabulary_)));
  load_packed(addresses, planes);
}

void StatePlanes::load_packed(std::span<const State* const> states, Planes& planes) const {
  const std::size_t words = vocabulary_.words_per_state();
  if (states.size() < fewest_to_transpose || std::ranges::count(states, states[0]) == std::ssize(states)) {
    planes.clear({0, static_cast<Slot>(bit_of_slot_.size())}, states.size());
    const bool all_alike = states.size() >= fewest_to_transpose;
    for (std::size_t lane = 0; lane < (all_alike ? 1 : states.size()); ++lane) {
      for (std::size_t word = 0; word < words; ++word) {
        for_each_lane(word, states[lane]->words()[word], [&](std::size_t bit) {
          if (all_alike) return planes.put(slot_of_bit_[bit], ~Lanes{});
          planes.set(slot_of_bit_[bit], lane);
        });
      }
    }
    return;
  }
  std::array<const Word*, half_lanes> sources;  // NOLINT(*-member-init): it is set below
  for (std::size_t first = 0; first < states.size(); first += half_lanes) {
    const std::size_t count = std::min(half_lanes, states.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) sources[lane] = states[first + lane]->words().data();
    for (std::size_t word = 0; word < words; ++word) {
      BitSquares squares{};
      for (std::size_t lane = 0; lane < count; ++lane) squares[lane % 64][lane / 64] = sources[lane][word];
      transpose(squares);
      for (std::size_t bit = 0; bit < 64; ++bit) {
        if (const Slot slot = slot_of_bit_[64 * word + bit]; slot != gap)
          std::memcpy(&planes.word(slot, first / 64), &squares[bit], sizeof squares[bit]);
      }
    }
  }
}

void StatePlanes::read(const Planes& planes, std::span<State* const> states) const {
  std::array<Word*, half_lanes> targets;  // NOLINT(*-member-init): it is set below
  for (std::size_t first = 0; first < states.size(); first += half_lanes) {
    const std::size_t count = std::min(half_lanes, states.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane)
      targets[lane] =
          states[first + lane] != nullptr ? states[first + lane]->overwrite(vocabulary_) : nullptr;
    for (std::size_t word = 0; word < vocabulary_.words_per_state(); ++word) {
      BitSquares squares{};
      for (std::size_t bit = 0; bit < 64; ++bit) {
        if (const Slot slot = slot_of_bit_[64 * word + bit]; slot != gap)
          std::memcpy(&squares[bit], planes.first_of(first / 64) + slot * planes.words_per_block(),
                      sizeof squares[bit]);
      }
      transpose(squares);
      for (std::size_t lane = 0; lane < count; ++lane) {
        if (targets[lane] != nullptr) targets[lane][word] = squares[lane % 64][lane / 64];
      }
    }
  }
}

}  // namespace ludex::native
