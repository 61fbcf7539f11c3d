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

// A transposition has four squares. Up to 64 states need only one for each of their words, and up to 128 two,
// so the rest take further words. This gives `use` that number as a template argument.
template <class Use>
void with_squares_for(std::size_t lanes, const Use& use) {
  if (lanes <= 64) return use.template operator()<1>();
  if (lanes <= 128) return use.template operator()<2>();
  use.template operator()<half_words>();
}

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
    with_squares_for(count, [&]<std::size_t Squares>() {
      load_half<Squares>(std::span(sources).first(count), planes, first / 64);
    });
  }
}

template <std::size_t Squares>
void StatePlanes::load_half(std::span<const Word* const> sources, Planes& planes,
                            std::size_t lane_word) const {
  const std::size_t words = vocabulary_.words_per_state();
  for (std::size_t first = 0; first < words; first += half_words / Squares) {
    const std::size_t count = std::min(half_words / Squares, words - first);
    BitSquares squares{};
    for (std::size_t word = 0; word < count; ++word) {
      for (std::size_t lane = 0; lane < sources.size(); ++lane)
        squares[lane % 64][word * Squares + lane / 64] = sources[lane][first + word];
    }
    transpose(squares);
    std::uint64_t* const start = &planes.word(0, lane_word);
    const std::size_t stride = planes.words_per_block();
    for (std::size_t word = 0; word < count; ++word) {
      const Slot* const slots = &slot_of_bit_[64 * (first + word)];
      for (std::size_t bit = 0; bit < 64; ++bit) {
        if (slots[bit] == gap) continue;
        std::uint64_t* const row = start + slots[bit] * stride;
        std::memcpy(row, &squares[bit][word * Squares], Squares * sizeof(Word));
        std::memset(row + Squares, 0, (half_words - Squares) * sizeof(Word));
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
    with_squares_for(count, [&]<std::size_t Squares>() {
      read_half<Squares>(planes, first / 64, std::span(targets).first(count));
    });
  }
}

template <std::size_t Squares>
void StatePlanes::read_half(const Planes& planes, std::size_t lane_word,
                            std::span<Word* const> targets) const {
  const std::size_t words = vocabulary_.words_per_state();
  const std::uint64_t* const start = planes.first_of(lane_word);
  const std::size_t stride = planes.words_per_block();
  for (std::size_t first = 0; first < words; first += half_words / Squares) {
    const std::size_t count = std::min(half_words / Squares, words - first);
    BitSquares squares{};
    for (std::size_t word = 0; word < count; ++word) {
      const Slot* const slots = &slot_of_bit_[64 * (first + word)];
      for (std::size_t bit = 0; bit < 64; ++bit) {
        if (slots[bit] != gap)
          std::memcpy(&squares[bit][word * Squares], start + slots[bit] * stride, Squares * sizeof(Word));
      }
    }
    transpose(squares);
    for (std::size_t word = 0; word < count; ++word) {
      for (std::size_t lane = 0; lane < targets.size(); ++lane) {
        if (targets[lane] != nullptr)
          targets[lane][first + word] = squares[lane % 64][word * Squares + lane / 64];
      }
    }
  }
}

}  // namespace ludex::native
