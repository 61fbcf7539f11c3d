#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <compare>
#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/limits.h"

namespace ludex {

// A ground term: an integer held in place, or the number of a symbol or compound in a TermStore.
// Equal terms have equal values. The values themselves differ between runs, so never store or rank by them.
enum class Term : std::uint32_t {};

inline constexpr Term no_term{0x7FFF'FFFFU};
inline constexpr std::int64_t largest_integer = (1 << 30) - 1;

constexpr std::uint32_t bits_of(Term term) { return static_cast<std::uint32_t>(term); }
constexpr bool is_integer(Term term) { return (bits_of(term) >> 31U) != 0; }
constexpr std::int32_t integer_value(Term term) {
  return static_cast<std::int32_t>(bits_of(term) << 1U) >> 1;
}

// Throws LimitError beyond +-largest_integer.
Term integer_term(std::int64_t value);

// Steps a quick hash over a sequence of terms. Use its high bits.
constexpr std::uint64_t hash_step(std::uint64_t hash, Term term) {
  return (std::rotl(hash, 23) ^ bits_of(term)) * 0x9E37'79B9'7F4A'7C15ULL;
}

// Interns terms. It only grows, and threads may share it: reading takes no lock.
class TermStore {
 public:
  TermStore();

  // A name written as a plain decimal number gives that integer, which prints the same.
  Term symbol(std::string_view name);
  // Throws LimitError if the term, or the store, is too large.
  Term compound(Term functor, std::span<const Term> arguments);
  // no_term if it was never made.
  [[nodiscard]] Term find(Term functor, std::span<const Term> arguments) const;

  // A symbol or an integer is its own functor, with no arguments.
  [[nodiscard]] Term functor(Term term) const { return is_integer(term) ? term : node(term).functor; }
  [[nodiscard]] std::span<const Term> arguments(Term term) const {
    if (is_integer(term)) return {};
    const Node& found = node(term);
    return {found.arguments, found.arity};
  }

  // In KIF.
  [[nodiscard]] std::string text(Term term) const;
  // Depends on the term's text alone, so it may be stored.
  [[nodiscard]] std::uint64_t stable_hash(Term term) const;
  // The order of moves: integers by value, then by name, number of arguments, and arguments.
  [[nodiscard]] std::strong_ordering compare(Term a, Term b) const;
  void sort(std::span<Term> terms) const;

 private:
  struct Node {
    std::uint64_t stable_hash;
    const std::string* name;
    const Term* arguments;
    Term functor;
    std::uint16_t arity;
    std::uint16_t symbols;
  };
  using Slots = std::vector<std::atomic<Term>>;
  static constexpr std::uint32_t chunk_size = 1U << 12U;

  [[nodiscard]] const Node& node(Term term) const {
    return chunks_[bits_of(term) / chunk_size][bits_of(term) % chunk_size];
  }
  Term append(const Node& node);
  void enter(Slots& slots, Term term) const;
  void grow_slots();
  void append_text(Term term, std::string& text) const;

  std::array<Node*, limits::terms / chunk_size> chunks_{};
  std::atomic<const Slots*> slots_;

  std::mutex writing_;
  std::uint32_t size_ = 0;
  // Outgrown tables stay, since a reader may still be in one.
  std::deque<Slots> all_slots_;
  std::unordered_map<std::string, Term> symbols_;
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace ludex
