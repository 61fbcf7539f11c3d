#include "search/puzzle/layer.h"

#include <utility>

namespace ludex::puzzle {

void Layer::clear() {
  entries_.clear();
  words_.clear();
  moves_.clear();
}

void Layer::add(Origin origin, const State& state, std::span<const Move> moves) {
  entries_.push_back({origin, words_.size(), moves_.size(), static_cast<std::uint32_t>(state.words().size()),
                      static_cast<std::uint32_t>(moves.size())});
  vocabulary_ = state.vocabulary();
  words_.insert(words_.end(), state.words().begin(), state.words().end());
  moves_.insert(moves_.end(), moves.begin(), moves.end());
}

void Layer::narrow_to(std::size_t width) {
  if (size() <= width) return;
  std::vector<std::pair<float, std::size_t>> ranks;
  ranks.reserve(size());
  for (const Entry& entry : entries_) ranks.emplace_back(-entry.promise, ranks.size());
  std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(width));
  const std::pair<float, std::size_t> first_dropped = ranks[width];

  std::size_t kept = 0;
  std::size_t kept_words = 0;
  std::size_t kept_moves = 0;
  const auto move_down = [](auto& items, std::size_t& first, std::size_t count, std::size_t& end) {
    if (first != end) std::copy_n(items.data() + first, count, items.data() + end);
    first = std::exchange(end, end + count);
  };
  for (std::size_t index = 0; index < size(); ++index) {
    Entry entry = entries_[index];
    if (std::pair(-entry.promise, index) >= first_dropped) continue;
    move_down(words_, entry.first_word, entry.words, kept_words);
    move_down(moves_, entry.first_move, entry.moves, kept_moves);
    entries_[kept++] = entry;
  }
  entries_.resize(kept);
  words_.resize(kept_words);
  moves_.resize(kept_moves);
}

std::vector<Term> Layer::common_facts() const {
  // A sample is enough, since the answer only guides the search.
  constexpr std::size_t sample = 256;
  if (entries_.empty()) return {};
  std::vector<Term> common = state(0).facts();
  for (std::size_t index = 0; index < size(); index += 1 + size() / sample) {
    const std::vector<Term> facts = state(index).facts();
    std::erase_if(common, [&](Term fact) { return !std::ranges::binary_search(facts, fact); });
  }
  return common;
}

}  // namespace ludex::puzzle
