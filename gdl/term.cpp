#include "gdl/term.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/errors.h"

namespace ludex {
namespace {

// The SplitMix64 finaliser. Stored position keys depend on it, so it must not change.
std::uint64_t scramble(std::uint64_t x) {
  x += 0x9E37'79B9'7F4A'7C15ULL;
  x = (x ^ (x >> 30U)) * 0xBF58'476D'1CE4'E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D0'49BB'1331'11EBULL;
  return x ^ (x >> 31U);
}

std::size_t slot_of(Term functor, std::span<const Term> arguments) {
  std::uint64_t hash = hash_step(0, functor);
  for (const Term argument : arguments) hash = hash_step(hash, argument);
  return hash >> 32U;
}

}  // namespace

Term integer_term(std::int64_t value) {
  if (value < -largest_integer || value > largest_integer) {
    throw LimitError(fmt::format("the rules compute {}, beyond the limit of +-{}", value, largest_integer));
  }
  return Term{static_cast<std::uint32_t>(value) | 0x8000'0000U};
}

TermStore::TermStore() : slots_(nullptr) { grow_slots(); }

Term TermStore::symbol(std::string_view name) {
  std::int64_t value = 0;
  std::from_chars(name.data(), name.data() + name.size(), value);
  if (value >= -largest_integer && value <= largest_integer && std::to_string(value) == name) {
    return integer_term(value);
  }
  const std::scoped_lock lock(writing_);
  const auto [entry, added] = symbols_.try_emplace(std::string(name), no_term);
  if (entry->second == no_term) {
    std::uint64_t hash = 1;
    for (const char byte : name) hash = scramble(hash ^ static_cast<unsigned char>(byte));
    entry->second = append({hash, &entry->first, nullptr, Term{size_}, 0, 1});
  }
  return entry->second;
}

Term TermStore::find(Term functor, std::span<const Term> arguments) const {
  const Slots& slots = *slots_.load(std::memory_order_acquire);
  for (std::size_t slot = slot_of(functor, arguments);; ++slot) {
    const Term term = slots[slot & (slots.size() - 1)].load(std::memory_order_acquire);
    if (term == no_term) return no_term;
    const Node& candidate = node(term);
    if (candidate.functor != functor || candidate.arity != arguments.size()) continue;
    std::size_t same = 0;
    while (same < arguments.size() && arguments[same] == candidate.arguments[same]) ++same;
    if (same == arguments.size()) return term;
  }
}

Term TermStore::compound(Term functor, std::span<const Term> arguments) {
  if (arguments.empty()) return functor;
  if (const Term known = find(functor, arguments); known != no_term) return known;
  const std::scoped_lock lock(writing_);
  if (const Term known = find(functor, arguments); known != no_term) return known;

  std::uint64_t hash = scramble(stable_hash(functor));
  std::size_t symbols = 1;
  for (const Term argument : arguments) {
    hash = scramble(hash ^ stable_hash(argument));
    symbols += is_integer(argument) ? 1 : node(argument).symbols;
  }
  if (symbols > limits::symbols_per_term) {
    throw LimitError(fmt::format("a term ({} ...) has grown past the limit of {} symbols", text(functor),
                                 limits::symbols_per_term));
  }
  Term* copy = std::pmr::polymorphic_allocator<Term>(&memory_).allocate(arguments.size());
  std::ranges::copy(arguments, copy);
  const Term term = append({hash, nullptr, copy, functor, static_cast<std::uint16_t>(arguments.size()),
                            static_cast<std::uint16_t>(symbols)});
  if (std::size_t{size_} * 2 > all_slots_.back().size()) {
    grow_slots();
  } else {
    enter(all_slots_.back(), term);
  }
  return term;
}

Term TermStore::append(const Node& node) {
  if (size_ == limits::terms) {
    throw LimitError(
        fmt::format("the game has made more than the limit of {} different terms", limits::terms));
  }
  Node*& chunk = chunks_[size_ / chunk_size];
  if (chunk == nullptr) chunk = std::pmr::polymorphic_allocator<Node>(&memory_).allocate(chunk_size);
  chunk[size_ % chunk_size] = node;
  return Term{size_++};
}

void TermStore::enter(Slots& slots, Term term) const {
  std::size_t slot = slot_of(functor(term), arguments(term));
  while (slots[slot & (slots.size() - 1)].load(std::memory_order_relaxed) != no_term) ++slot;
  slots[slot & (slots.size() - 1)].store(term, std::memory_order_release);
}

void TermStore::grow_slots() {
  Slots& slots = all_slots_.emplace_back(std::bit_ceil(std::size_t{size_} * 2 + 1024));
  for (std::atomic<Term>& slot : slots) slot.store(no_term, std::memory_order_relaxed);
  for (std::uint32_t number = 0; number < size_; ++number) {
    if (node(Term{number}).arity > 0) enter(slots, Term{number});
  }
  slots_.store(&slots, std::memory_order_release);
}

std::string TermStore::text(Term term) const {
  std::string text;
  append_text(term, text);
  return text;
}

void TermStore::append_text(Term term, std::string& text) const {
  if (is_integer(term)) {
    text += std::to_string(integer_value(term));
  } else if (node(term).arity == 0) {
    text += *node(term).name;
  } else {
    text += '(';
    append_text(functor(term), text);
    for (const Term argument : arguments(term)) append_text(argument, text += ' ');
    text += ')';
  }
}

std::uint64_t TermStore::stable_hash(Term term) const {
  return is_integer(term) ? scramble(bits_of(term)) : node(term).stable_hash;
}

std::strong_ordering TermStore::compare(Term a, Term b) const {
  if (a == b) return std::strong_ordering::equal;
  if (is_integer(a) && is_integer(b)) return integer_value(a) <=> integer_value(b);
  const Term name_a = functor(a);
  const Term name_b = functor(b);
  if (name_a != name_b) {
    if (is_integer(name_a) != is_integer(name_b)) return is_integer(name_b) <=> is_integer(name_a);
    if (is_integer(name_a)) return integer_value(name_a) <=> integer_value(name_b);
    return *node(name_a).name <=> *node(name_b).name;
  }
  const auto left = arguments(a);
  const auto right = arguments(b);
  if (left.size() != right.size()) return left.size() <=> right.size();
  const auto [in_left, in_right] = std::mismatch(left.begin(), left.end(), right.begin());
  if (is_integer(*in_left) && is_integer(*in_right))
    return integer_value(*in_left) <=> integer_value(*in_right);
  return compare(*in_left, *in_right);
}

void TermStore::sort(std::span<Term> terms) const {
  std::sort(terms.begin(), terms.end(), [this](Term a, Term b) { return std::is_lt(compare(a, b)); });
}

}  // namespace ludex
