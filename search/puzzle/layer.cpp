#include "search/puzzle/layer.h"

#include <utility>

namespace ludex::puzzle {

void Layer::clear() {
  entries_.clear();
  terms_.clear();
}

void Layer::add(Origin origin, const State& state, std::span<const Move> moves) {
  entries_.push_back({origin, terms_.size(), static_cast<std::uint32_t>(state.facts().size()),
                      static_cast<std::uint32_t>(moves.size())});
  terms_.insert(terms_.end(), state.facts().begin(), state.facts().end());
  terms_.insert(terms_.end(), moves.begin(), moves.end());
}

void Layer::narrow_to(std::size_t width) {
  if (size() <= width) return;
  std::vector<std::pair<float, std::size_t>> ranks;
  ranks.reserve(size());
  for (const Entry& entry : entries_) ranks.emplace_back(-entry.promise, ranks.size());
  std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(width));
  const std::pair<float, std::size_t> first_dropped = ranks[width];

  std::size_t kept = 0;
  std::size_t kept_terms = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    Entry entry = entries_[index];
    if (std::pair(-entry.promise, index) >= first_dropped) continue;
    const std::size_t count = entry.facts + entry.moves;
    if (entry.first_term != kept_terms) std::copy_n(&terms_[entry.first_term], count, &terms_[kept_terms]);
    entry.first_term = std::exchange(kept_terms, kept_terms + count);
    entries_[kept++] = entry;
  }
  entries_.resize(kept);
  terms_.resize(kept_terms);
}

std::vector<Term> Layer::common_facts() const {
  // A sample is enough, since the answer only guides the search.
  constexpr std::size_t sample = 256;
  if (entries_.empty()) return {};
  std::vector<Term> common(facts(0).begin(), facts(0).end());
  for (std::size_t index = 0; index < size(); index += 1 + size() / sample)
    std::erase_if(common, [&](Term fact) { return !std::ranges::binary_search(facts(index), fact); });
  return common;
}

}  // namespace ludex::puzzle
